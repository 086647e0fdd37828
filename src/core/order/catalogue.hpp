// The orders of a hierarchy: all of them, or a sample, with similar ones grouped.
#pragma once

#include "core/order/metrics.hpp"

#include <optional>

namespace radixrank {

// 8 levels
constexpr int most_orders = 40320;

// In lexicographic order. If there are more than `limit`: packed, spread and a fixed sample.
std::vector<Order> orders_of(int depth, int limit);

// depth!, as a double because it soon outgrows an integer.
double order_count(int depth);

struct Listing {
    Order order;
    Metrics metrics;
    int similar_group; // equal for orders with equal metrics; 1 is the most packed
};

// `layout` is needed only if the hierarchy is irregular. Throws if that would take too long.
std::vector<Listing> list_orders(const std::vector<Order> &orders, const std::vector<int> &counts,
                                 const Layout *layout, int group_size);

// At most `limit` orders that give different maps, or with `group_size` different metrics.
std::vector<Order> distinct_orders(const Layout &layout, int limit, std::optional<int> group_size);

} // namespace radixrank
