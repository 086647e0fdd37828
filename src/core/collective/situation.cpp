#include "core/collective/situation.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Situation Situation::of(const Placement &placement, bool large_allgather_is_ring) {
    const Layout &layout = placement.layout;
    const auto &ranks = placement.map.ranks_by_slot();
    const auto nodes = layout.node_starts();
    const int size = layout.size();
    const bool is_power_of_two = (size & (size - 1)) == 0;
    Situation situation{.size = size,
                        .nodes = count_of(nodes) - 1,
                        .packed = true,
                        .cyclic = is_power_of_two,
                        .large_allgather_is_ring = large_allgather_is_ring};
    for (int node = 0; node < situation.nodes; node++)
        for (int slot = nodes[node]; slot < nodes[node + 1]; slot++)
            situation.cyclic =
                situation.cyclic && (ranks[slot] - ranks[nodes[node]]) % situation.nodes == 0;
    situation.layered = std::count_if(layout.levels().begin(), layout.levels().end(),
                                      [](const Level &level) { return level.count > 1; }) > 1;
    for (int level = 0; level <= node_level(layout.levels()); level++) {
        const auto starts = layout.starts(level);
        for (std::size_t i = 0; i + 1 < starts.size(); i++) {
            const auto [low, high] =
                std::minmax_element(ranks.begin() + starts[i], ranks.begin() + starts[i + 1]);
            situation.packed = situation.packed && *high - *low + 1 == starts[i + 1] - starts[i];
        }
    }
    return situation;
}

} // namespace radixrank
