#include "core/collective/policy.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Situation Situation::of(const Roster &roster) {
    const Layout &layout = roster.layout;
    const auto &ranks = roster.map.ranks_by_slot();
    Situation situation{layout.size(), count_of(layout.node_starts()) - 1, false, true};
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

bool runs_ours(Collective collective, std::int64_t bytes, const Situation &situation,
               const Features &features) {
    if (situation.nodes < 2 || situation.size < 4 || !situation.layered)
        return false;
    const std::int64_t from[] = {features.bcast_from, features.reduce_from, features.allreduce_from,
                                 features.allgather_from};
    return bytes >= from[static_cast<int>(collective)];
}

} // namespace radixrank
