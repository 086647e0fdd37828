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

// `profile` is where the recording was read from.
AutomaticChoice choose_automatically(const Recording &recording, const std::string &profile,
                                     const MappingTarget &target);

// Writes advice.json in the recording's folder.
void store_advice(const Candidate &best, const Recording &recording, const std::string &profile,
                  const MappingTarget &target);

} // namespace radixrank
