// The choices of cores that `compare --select` tries.
#pragma once

#include "core/topology/inspection.hpp"
#include "tool/compare/configuration.hpp"

namespace radixrank {

// At most `limit` orders of the node's levels that give its ranks different cores. Those that
// choose other cores come before those that only deal the same ones out differently.
Words distinct_selections(const InspectedNode &node, int cores_per_rank, int limit);

// `tried`, and each of `orders` as SELECT, alone and with each of `tried`.
std::vector<TriedSettings> with_selections(const std::vector<TriedSettings> &tried,
                                           const Words &orders);

} // namespace radixrank
