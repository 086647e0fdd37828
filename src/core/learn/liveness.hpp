// Whether a run that has not noted its end is still going. No lock can tell on a cluster's file
// systems, so rank 0 keeps touching the run's file.
#pragma once

#include <algorithm>
#include <string>

namespace radixrank {

// Until the next touch, for a run that is so many seconds old. Short at first, so that the file's
// time also tells how long a brief run lived.
constexpr double seconds_between_touches(double age) { return std::clamp(age / 8, 0.25, 10.0); }

// "MACHINE PID START PARENT", which no other process has anywhere.
std::string this_process_text();

// On its own machine the process itself is looked for. Elsewhere the seconds since the last touch
// decide, and touches end at MPI_Finalize.
bool is_still_going(const std::string &process, double untouched_for, bool has_finalized);

} // namespace radixrank
