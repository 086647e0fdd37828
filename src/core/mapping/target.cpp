#include "core/mapping/target.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Map MappingTarget::routed(const Traffic &traffic, const Map &map, double work) const {
    if (!routes)
        return map;
    const auto problem = NodeProblem::of(*routes, traffic, layout, map, work);
    return with_groups_on(layout, map, place ? place(problem) : place_groups(problem, {}));
}

std::vector<int> slots_of_file(const Layout &layout, const Map &launcher) {
    const auto starts = layout.node_starts();
    const auto &ranks = launcher.ranks_by_slot();
    auto nodes = sequence(count_of(starts) - 1);
    if (switch_levels(layout.levels()) > 0)
        std::sort(nodes.begin(), nodes.end(),
                  [&](int a, int b) { return ranks[starts[a]] < ranks[starts[b]]; });
    std::vector<int> slots;
    for (const int node : nodes)
        for (int slot = starts[node]; slot < starts[node + 1]; slot++)
            slots.push_back(slot);
    return slots;
}

Map from_file_order(const Map &map, const std::vector<int> &slots) {
    return to_file_order(map, Map(slots).slots_by_rank());
}

Map to_file_order(const Map &map, const std::vector<int> &slots) {
    std::vector<int> ranks;
    for (const int slot : slots)
        ranks.push_back(map.ranks_by_slot()[slot]);
    return Map(ranks);
}

} // namespace radixrank
