#include "core/mapping/pinned_search.hpp"

#include "core/base/text.hpp"
#include "core/mapping/anneal.hpp"
#include "core/mapping/magc.hpp"

namespace radixrank {
namespace {

// Of the switches above the nodes, only the lowest tier is seen.
Parts nodes_as_parts(const Layout &layout, const Distances &distances) {
    const auto starts = layout.node_starts();
    const int level = node_level(layout.levels());
    Parts parts;
    for (int node = 0; node + 1 < count_of(starts); node++)
        parts.sizes.push_back(starts[node + 1] - starts[node]);
    if (level < 1 || distances[level] <= 0)
        return parts;
    parts.parents = {0};
    for (int node = 1; node < parts.count(); node++) {
        const bool new_switch = layout.shared_levels(starts[node] - 1, starts[node]) < level;
        parts.parents.push_back(parts.parents.back() + (new_switch ? 1 : 0));
    }
    parts.far = static_cast<float>(std::clamp(distances[level - 1] / distances[level], 1.0, 1e6));
    return parts;
}

// `map` with each rank on the node that `nodes` names. Those that stay there keep their slots.
Map with_ranks_on(const Layout &layout, const Map &map, const Labels &nodes) {
    const auto before = nodes_by_rank(layout, map);
    std::vector<std::vector<int>> arrivals(layout.node_starts().size());
    for (int rank = 0; rank < map.size(); rank++)
        if (nodes[rank] != before[rank])
            arrivals[nodes[rank]].push_back(rank);
    auto ranks = map.ranks_by_slot();
    for (int &rank : ranks) {
        if (nodes[rank] != before[rank]) {
            auto &waiting = arrivals[before[rank]];
            rank = waiting.back();
            waiting.pop_back();
        }
    }
    return Map(ranks);
}

} // namespace

Map remapped_within(const Graph &graph, const Layout &layout, const Distances &distances,
                    const std::vector<Quota> &quotas, const Map &map,
                    const MapperOptions &options) {
    Map repaired = with_quotas_met(graph, layout, distances, quotas, map);
    if (repaired == map || graph.edge_ends() == 0)
        return repaired;
    Parts parts = nodes_as_parts(layout, distances);
    parts.pinned.resize(graph.size());
    parts.pinned[0] = 1;
    for (const Quota &quota : quotas)
        for (int rank = 0; rank < graph.size(); rank++)
            if (quota.weights[rank] != 0)
                parts.pinned[rank] = 1;

    // Gentle heat mends the borders of good parts. More lets parts form around the pinned ranks.
    const double heats[] = {0.1, 0.15, 0.2, 0.3};
    const double work = annealing_work(graph, options.effort) / std::size(heats);
    Random random(options.seed);
    Labels best = nodes_by_rank(layout, repaired);
    for (const double heat : heats) {
        Labels labels = best;
        anneal(graph, parts, labels, work, heat, random);
        if (cut_of(graph, parts, labels) < cut_of(graph, parts, best))
            best = labels;
    }
    const auto cost = [&](const Map &placed) { return cost_of(graph, layout, distances, placed); };
    const Map moved = with_ranks_on(layout, repaired, best);
    const Map found = with_cores_for(graph, layout, distances, moved, options.seed);
    return cost(found) < cost(repaired) ? found : repaired;
}

} // namespace radixrank
