// Whether a run with a map has ended worse than the job does in the launcher's order.
#pragma once

#include "core/learn/run.hpp"

namespace radixrank {

// "run 2, which had the map, was killed or crashed"; empty if none has failed. `runs` are from the
// oldest to the newest.
std::string failure_among(const std::vector<PastRun> &runs);

} // namespace radixrank
