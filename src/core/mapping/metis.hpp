// METIS, kept apart from the rest of the process.
#pragma once

#include "core/mapping/partition.hpp"

#include <optional>

namespace radixrank {

enum class MetisMethod { bisection, k_way };

// Parts of nearly the wanted sizes. Nothing if METIS fails; if it cannot be loaded, a warning too.
std::optional<Labels> metis_parts(const Graph &graph, const Parts &parts, MetisMethod method,
                                  Random &random);

} // namespace radixrank
