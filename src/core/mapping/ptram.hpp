// Routing-aware placement of whole nodes' worth of ranks: PTRAM (Mirsadeghi, 2017, chapter 3).
#pragma once

#include "core/mapping/worker_group.hpp"
#include "core/network/congestion.hpp"
#include "core/order/map.hpp"

namespace radixrank {

// Group i is the ranks that start on node i.
struct NodeProblem {
    // `work` is about the number of routes that the refinement may walk.
    static NodeProblem of(const Routes &routes, const Traffic &traffic, const Layout &layout,
                          const Map &map, double work);

    static NodeProblem deserialize(const std::string &bytes);
    std::string serialize() const;

    Routes routes;
    Traffic traffic;              // between the groups
    std::vector<int> shapes = {}; // by node; a group fits the nodes of its own node's shape
    double work = 0;
};

// By group, its node. Group 0 stays, and the hybrid metric does not rise.
std::vector<int> place_groups(const NodeProblem &problem, const WorkerGroup &workers);

// `map` with each node's ranks moved to the node that `nodes` names.
Map with_groups_on(const Layout &layout, const Map &map, const std::vector<int> &nodes);

Traffic between_nodes(const Traffic &traffic, const Layout &layout, const Map &map);

} // namespace radixrank
