// RADIXRANK_ORDER=auto: the advice for a running job, worked out on the spot or stored beforehand.
#pragma once

#include "core/advice/advice.hpp"

namespace radixrank {

struct AutomaticChoice {
    Map map;
    std::string label;
    std::optional<Order> order = {}; // if it is one of the target's own levels
    std::string warning = {};
};

// `profile` is where the recording was read from. Its flows are used up, except those from GPUs.
AutomaticChoice choose_automatically(Recording &recording, const std::string &profile,
                                     const MappingTarget &target, AdviceOptions options);

// Writes advice.json in the recording's folder. `apart` is what the advice was made with.
void store_advice(const Candidate &best, const Recording &recording, const std::string &profile,
                  const MappingTarget &target, const std::vector<int> &apart);

} // namespace radixrank
