// The slots that a map is sought for.
#pragma once

#include "core/mapping/ptram.hpp"

#include <optional>

namespace radixrank {

struct MappingTarget {
    // `map` with whole nodes' ranks moved to suit the routes; unchanged if there are none.
    Map routed(const Traffic &traffic, const Map &map, double work) const;

    Layout layout;
    Map launcher;                 // what happens with no order
    std::optional<Routes> routes; // between the layout's nodes
    // Runs place_groups with several workers; if it is empty, one thread does.
    std::function<std::vector<int>(const NodeProblem &)> place;
};

// Map files list the nodes as the launcher does, whatever their switches, so that a file means the
// same where the network is unknown. This gives the slot of each entry.
std::vector<int> slots_of_file(const Layout &layout, const Map &launcher);
Map from_file_order(const Map &map, const std::vector<int> &slots);
Map to_file_order(const Map &map, const std::vector<int> &slots);

} // namespace radixrank
