// The options that describe a machine, for the commands that launch nothing.
#pragma once

#include "cli/command.hpp"
#include "core/order/map.hpp"
#include "core/topology/cluster.hpp"

namespace radixrank {

// --topology, --reserved and --cores-per-rank
std::vector<Option> node_options();
// Those, --hierarchy and --nodes
std::vector<Option> cluster_options();

Seating seating_from(const Arguments &arguments);
std::optional<Machine> machine_from(const Arguments &arguments);
Cluster cluster_from(const Arguments &arguments);

// --order, which may be any but "auto".
Map map_from(const Arguments &arguments, const Layout &layout);

// --comm-size; by default a node's slots.
int group_size_from(const Arguments &arguments, const std::vector<Level> &levels, int slots);

} // namespace radixrank
