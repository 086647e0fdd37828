// The slots that a map is sought for.
#pragma once

#include "core/mapping/ptram.hpp"
#include "core/order/placement.hpp"

#include <optional>

namespace radixrank {

// Runs place_groups with several workers.
using GroupPlacer = std::function<std::vector<int>(const NodeProblem &)>;

GroupPlacer placer_on_threads(int threads);

struct MappingTarget {
    // `map` with whole nodes' ranks moved to suit the routes; unchanged if there are none.
    Map routed(const Traffic &traffic, const Map &map, double work) const;

    Placement launch;                  // what happens with no order
    std::optional<Routes> routes = {}; // between the layout's nodes
    GroupPlacer place = {};            // if it is empty, one thread does the work
};

} // namespace radixrank
