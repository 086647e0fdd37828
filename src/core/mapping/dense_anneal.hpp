// Simulated annealing of a partition of a dense graph.
#pragma once

#include "core/mapping/partition.hpp"

namespace radixrank {

// Swaps pairs of vertices, so the parts keep their sizes. The arguments are as for anneal.
void anneal_dense(const Graph &graph, const Parts &parts, Labels &labels, double work, double heat,
                  Random &random);

} // namespace radixrank
