// Simulated annealing of a partition.
#pragma once

#include "core/mapping/partition.hpp"

#include <array>

namespace radixrank {

// Exponentially distributed: a move is taken if its price is below the temperature times one.
const std::array<float, 1024> &annealing_thresholds();

// Moves single vertices, with the parts' sizes held by a penalty, and ends at the exact sizes.
// `work` is about the number of edges to visit. `heat` is the first temperature, as a share of a
// vertex's mean weight. The result may be worse than the start. On a dense graph, anneal_dense
// follows with as much work again.
void anneal(const Graph &graph, const Parts &parts, Labels &labels, double work, double heat,
            Random &random);

} // namespace radixrank
