// Cuts a graph level by level, outermost first, into parts of exactly the members' sizes.
#pragma once

#include "core/mapping/graph.hpp"

namespace radixrank {

// `work` is about the number of edges to visit, beyond one call of METIS for each member.
Map multisect(const Graph &graph, const Layout &layout, const Distances &distances, double work,
              std::uint64_t seed);

} // namespace radixrank
