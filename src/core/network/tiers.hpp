// Which of a job's nodes share a switch, and how that is found from their addresses.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

constexpr int most_tiers = 8;

// By tier, outermost first, and by node: a number that is equal for nodes under one switch.
using SwitchTiers = std::vector<std::vector<int>>;

// A tier, from the switches that each node is under. A node under several counts for the one that
// holds most of the nodes. So it does not merge them, and the rails of a fabric agree.
std::vector<int> tier_of(const std::vector<std::vector<int>> &switches_by_node);

// From each node's SLURM_TOPOLOGY_ADDR and SLURM_TOPOLOGY_ADDR_PATTERN, with a blank between.
// Nothing unless all nodes have them.
SwitchTiers tiers_from_slurm(const Words &addresses);

// Dragonfly groups and switches, from the MAC addresses of each node's Slingshot interfaces, as in
// "02:00:00:00:30:72 02:00:00:00:30:33". Nothing unless the fabric has given each node one.
SwitchTiers tiers_from_slingshot(const Words &addresses);

} // namespace radixrank
