#include "core/collective/policy.hpp"

#include "core/base/text.hpp"

namespace radixrank {

Situation Situation::of(const Placement &placement, bool large_allgather_is_ring) {
    const Layout &layout = placement.layout;
    const auto &ranks = placement.map.ranks_by_slot();
    const auto nodes = layout.node_starts();
    const int size = layout.size();
    Situation situation{size, count_of(nodes) - 1,      false,
                        true, (size & (size - 1)) == 0, large_allgather_is_ring};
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

bool is_large_enough(Collective collective, std::int64_t bytes, int size,
                     const Features &features) {
    const std::int64_t from[] = {features.bcast_from, features.reduce_from, features.allreduce_from,
                                 features.allgather_from};
    return size >= 4 && bytes * (collective == Collective::allgather ? size : 1) >=
                            from[static_cast<int>(collective)];
}

bool runs_ours(Collective collective, std::int64_t bytes, const Situation &situation,
               const Features &features) {
    if (situation.nodes < 2 || !situation.layered ||
        !is_large_enough(collective, bytes, situation.size, features))
        return false;
    // MPI's reductions already suit packed ranks.
    if (collective != Collective::allgather)
        return collective == Collective::bcast || !situation.packed;
    // Its recursive doubling suits cyclic ones, but MPICH turns to a ring for large results.
    return !situation.cyclic ||
           (situation.large_allgather_is_ring && bytes * situation.size >= 512 * 1024);
}

} // namespace radixrank
