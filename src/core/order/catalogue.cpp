#include "core/order/catalogue.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <map>
#include <set>

namespace radixrank {
namespace {

using Signature = std::pair<std::vector<std::int64_t>, std::int64_t>;

// A permutation that may move its first item too, which Map::random never does.
std::vector<int> shuffled_levels(int depth, std::uint64_t seed) {
    auto levels = Map::random(depth + 1, seed).ranks_by_slot();
    levels.erase(levels.begin());
    for (int &level : levels)
        level--;
    return levels;
}

// Packed and spread first, then the others in a fixed shuffle, so that any prefix is a sample.
std::vector<Order> most_telling_first(int depth, int limit) {
    const auto orders = orders_of(depth, limit);
    std::vector<Order> result = {Order::packed(depth), Order::spread(depth)};
    for (const int index : shuffled_levels(count_of(orders), 1))
        result.push_back(orders[index]);
    return result;
}

} // namespace

double order_count(int depth) { return depth < 2 ? 1 : depth * order_count(depth - 1); }

std::vector<Order> orders_of(int depth, int limit) {
    std::set<std::vector<int>> chosen;
    auto levels = sequence(depth);
    if (order_count(depth) <= limit) {
        do
            chosen.insert(chosen.end(), levels);
        while (std::next_permutation(levels.begin(), levels.end()));
    } else {
        chosen = {levels, Order::packed(depth).levels()};
        for (std::uint64_t seed = 0; count_of(chosen) < limit; seed++)
            chosen.insert(shuffled_levels(depth, seed));
    }
    return {chosen.begin(), chosen.end()};
}

std::vector<Listing> list_orders(const std::vector<Order> &orders, const std::vector<int> &counts,
                                 const Layout *layout, int group_size) {
    const bool by_formula = !layout || layout->regular();
    const double affordable = by_formula ? most_orders : 4e8 / layout->size() / layout->depth();
    if (count_of(orders) > std::max(affordable, 2.0))
        throw Error("this irregular machine is too large to measure " +
                        counted(count_of(orders), "order") + " on.",
                    "Use fewer nodes, or --sample " +
                        std::to_string(std::max(2, static_cast<int>(affordable))) + ".");
    std::map<Signature, int> groups;
    std::vector<Listing> listings;
    for (const auto &order : orders) {
        const Metrics metrics = by_formula ? measure(counts, order, group_size)
                                           : measure(*layout, Map(*layout, order), group_size);
        groups[{metrics.pairs, -metrics.ring_cost}] = 0;
        listings.push_back({.order = order, .metrics = metrics, .similar_group = 0});
    }
    int number = count_of(groups);
    for (auto &group : groups)
        group.second = number--;
    for (auto &listing : listings)
        listing.similar_group = groups[{listing.metrics.pairs, -listing.metrics.ring_cost}];
    return listings;
}

std::vector<Order> distinct_orders(const Layout &layout, int limit, std::optional<int> group_size) {
    if (group_size.value_or(1) > layout.size())
        throw Error("a group of " + std::to_string(group_size.value_or(1)) +
                        " is larger than the job.",
                    "Choose a --comm-size of at most " + std::to_string(layout.size()) + ".");
    std::set<Signature> seen;
    std::vector<Order> orders;
    for (const auto &order : most_telling_first(layout.depth(), std::max(720, limit))) {
        const Map map(layout, order);
        Signature signature{{}, static_cast<std::int64_t>(map.fingerprint())};
        if (group_size) {
            const Metrics metrics = measure(layout, map, *group_size);
            signature = {metrics.pairs, metrics.ring_cost};
        }
        if (seen.insert(signature).second)
            orders.push_back(order);
        if (count_of(orders) == limit)
            break;
    }
    return orders;
}

} // namespace radixrank
