// Whether a run that LEARN has changed has ended worse than the job does as launched.
#pragma once

#include "core/learn/run.hpp"

namespace radixrank {

// "run 2, which had the map, crashed, hung or was killed"; empty if no run with that change, which
// is `renumbers` or `pins`, has failed.
std::string failure_among(const Runs &runs, bool (*change)(Treatment));

} // namespace radixrank
