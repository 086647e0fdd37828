// Plays a schedule under a map. Transfers that are under way together share links and memories
// evenly.
#pragma once

#include "core/advice/resources.hpp"
#include "core/advice/schedule.hpp"

namespace radixrank {

// How many times as long as the costs say.
struct Slowdown {
    double bytes = 1;
    double messages = 1;
};

double simulated_seconds(const Schedule &schedule, const Resources &resources,
                         const std::vector<int> &slots_by_rank, Slowdown slowdown);

} // namespace radixrank
