// Finds a job's hierarchy and its slots from where its processes run.
#pragma once

#include "core/network/network.hpp"
#include "core/order/order_spec.hpp"
#include "core/order/placement.hpp"
#include "core/topology/location.hpp"

namespace radixrank {

struct Position {
    int node = 0; // any small number that is equal for the processes of one node
    Location location;
};

// The launcher's placement, with what the processes' bindings show and hide.
struct Detection {
    Placement launch;
    HiddenLevels hidden_levels = {};
    // By slot: how many levels have a member that holds its binding. Empty if all do.
    std::vector<int> bound_depths = {};
    std::vector<std::string> node_aliases = {}; // such as the socket of a node that has one
};

// `positions` are in launcher order. The levels are each tier of switches that divides the nodes,
// the nodes, each kind of part that divides some node's processes, and last the processes
// themselves. Siblings, and processes that nothing tells apart, sort by the lowest launcher rank
// that they hold.
Detection detect(const std::vector<Position> &positions, const SwitchTiers &switches = {});

} // namespace radixrank
