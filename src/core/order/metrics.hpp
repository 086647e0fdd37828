// What an order does to a group of consecutive ranks (Swartvagher et al., 2023, section 3.3).
#pragma once

#include "core/order/map.hpp"

namespace radixrank {

struct Metrics {
    // The levels crossed by a message from each rank to the next, counting 1 for neighbours.
    std::int64_t ring_cost = 0;
    // How many pairs of ranks meet at each level, innermost first.
    std::vector<std::int64_t> pairs;

    // Rounded to tenths.
    std::vector<double> pairs_percent() const;

    bool operator==(const Metrics &other) const {
        return ring_cost == other.ring_cost && pairs == other.pairs;
    }
};

// For ranks 0 to group_size - 1.
Metrics measure(const Layout &layout, const Map &map, int group_size);

// The same for a regular hierarchy, in a time that does not depend on its size.
Metrics measure(const std::vector<int> &counts, const Order &order, int group_size);

} // namespace radixrank
