// Limits on which ranks may share a node, and the repair of a map that breaks them.
#pragma once

#include "core/mapping/graph.hpp"

namespace radixrank {

// A limit on what the ranks of one node may add up to.
struct Quota {
    enum class Kind { apart, memory, files };

    // Each node gets the floor or the ceiling of an even share of `ranks`, as far as its slots
    // allow. Slot 0 is kept for rank 0.
    static Quota even(const std::vector<int> &ranks, const Layout &layout);

    // How far above `most` or below `least`; 0 if within, or out only by rounding.
    double excess_on(int node, double load) const;

    Kind kind = Kind::apart;
    std::vector<double> weights; // by rank; most are 0, and a typical other one is about 1
    std::vector<double> least;   // these two are by node, as in Layout::node_starts
    std::vector<double> most;
};

std::vector<double> loads_by_node(const Quota &quota, const Layout &layout, const Map &map);

double highest_load(const Quota &quota, const Layout &layout, const Map &map);

bool meets(const Quota &quota, const Layout &layout, const Map &map);

// Swaps ranks between nodes until the quotas hold, each time at the least rise in cost_of that a
// bounded search finds. Rank 0 stays put. Earlier quotas come first if not all can be met; the
// first, if it is `even`, always is. Returns `map` itself if it meets them.
Map with_quotas_met(const Graph &graph, const Layout &layout, const Distances &distances,
                    const std::vector<Quota> &quotas, const Map &map);

} // namespace radixrank
