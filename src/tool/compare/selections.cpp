#include "tool/compare/selections.hpp"

#include "core/order/catalogue.hpp"
#include "core/order/order_spec.hpp"

#include <set>

namespace radixrank {

Words distinct_selections(const InspectedNode &node, int cores_per_rank, int limit) {
    const int ranks = count_of(node.ranks);
    const auto slots = NodeSlots::of(
        node.cores, {.reserved = {}, .cores_per_rank = cores_per_rank, .ranks = ranks});
    const auto &levels = slots.layout.levels();
    Words orders = {"packed", "spread"};
    for (const Order &order : orders_of(slots.layout.depth(), 720)) {
        const std::string names = order_names(order, levels);
        orders.push_back(names.empty() ? order.text() : names);
    }
    std::set<std::vector<CpuSet>> sequences;
    std::set<CpuSet> sets;
    Words other_cores;
    Words same_cores;
    for (const std::string &order : orders) {
        std::vector<CpuSet> sequence;
        CpuSet all;
        for (const SlotCores &cores :
             slots.select(OrderSpec::parse_levels(order).resolve(levels), ranks))
            all |= sequence.emplace_back(cores.threads());
        if (sequences.insert(sequence).second)
            (sets.insert(all).second ? other_cores : same_cores).push_back(order);
    }
    other_cores.insert(other_cores.end(), same_cores.begin(), same_cores.end());
    other_cores.resize(std::min(count_of(other_cores), limit));
    return other_cores;
}

std::vector<TriedSettings> with_selections(const std::vector<TriedSettings> &tried,
                                           const Words &orders) {
    std::vector<TriedSettings> all = tried;
    for (const std::string &order : orders) {
        const TriedSettings selection{.variables = {{variable_of("select"), order}},
                                      .text = "select=" + order};
        all.push_back(selection);
        for (TriedSettings both : tried) {
            both.variables[variable_of("select")] = order;
            both.text = selection.text + " and " + both.text;
            all.push_back(both);
        }
    }
    return all;
}

} // namespace radixrank
