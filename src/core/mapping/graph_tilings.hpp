// The tilings that suit a graph. They win where its vertices are a grid in row order.
#pragma once

#include "core/mapping/graph.hpp"
#include "core/order/tiling.hpp"

namespace radixrank {

// At most `wanted`, best first; none if the layout is irregular. `work` is about the number of
// edges and slots to visit.
std::vector<Tiling> tilings_for(const Graph &graph, const Layout &layout,
                                const Distances &distances, const Order &start, double work,
                                int wanted);

} // namespace radixrank
