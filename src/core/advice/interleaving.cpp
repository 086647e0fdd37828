#include "core/advice/interleaving.hpp"

#include "core/base/text.hpp"

#include <map>

namespace radixrank {
namespace {

// A rank's kind is its busiest phase, and whether it is one of the busy ranks there.
std::vector<std::vector<int>> ranks_by_kind(const Workload &workload) {
    std::vector<int> kinds(workload.ranks(), -1);
    std::vector<double> most(workload.ranks());
    for (int phase = 0; phase < count_of(workload.phases); phase++) {
        std::vector<double> bytes(workload.ranks());
        add_bytes_by_rank(workload.phases[phase], bytes);
        const auto is_busy = busy_ranks_among(bytes);
        for (int rank = 0; rank < workload.ranks(); rank++) {
            if (bytes[rank] > most[rank]) {
                most[rank] = bytes[rank];
                kinds[rank] = 2 * phase + (is_busy[rank] ? 0 : 1);
            }
        }
    }
    std::map<int, std::vector<int>> by_kind;
    for (int rank = 0; rank < workload.ranks(); rank++)
        by_kind[kinds[rank]].push_back(rank);
    std::vector<std::vector<int>> lists;
    lists.reserve(by_kind.size());
    for (auto &[kind, ranks] : by_kind)
        lists.push_back(std::move(ranks));
    return lists;
}

// Each slot goes to the kind that is furthest behind its share.
std::vector<std::vector<int>> slots_by_kind(const std::vector<std::vector<int>> &ranks, int slots) {
    std::vector<std::vector<int>> dealt(ranks.size());
    const auto next_due = [&](int kind) {
        return (count_of(dealt[kind]) + 0.5) / count_of(ranks[kind]);
    };
    for (int slot = 0; slot < slots; slot++) {
        int earliest = 0;
        for (int kind = 1; kind < count_of(ranks); kind++)
            earliest = next_due(kind) < next_due(earliest) ? kind : earliest;
        dealt[earliest].push_back(slot);
    }
    return dealt;
}

} // namespace

std::optional<Map> interleaved_map(const Workload &workload, const Graph &graph,
                                   const Layout &layout, const Distances &distances,
                                   const MapperOptions &options) {
    const auto ranks = ranks_by_kind(workload);
    if (ranks.size() < 2)
        return std::nullopt;
    const auto slots = slots_by_kind(ranks, layout.size());
    std::vector<int> ranks_by_slot(layout.size());
    std::vector<int> scratch(layout.size(), -1);
    for (int kind = 0; kind < count_of(ranks); kind++) {
        const int size = count_of(ranks[kind]);
        const Map part =
            map_graph(graph.induced(ranks[kind], scratch), layout.restricted_to(slots[kind]),
                      distances, Map::identity(size), options);
        for (int i = 0; i < size; i++)
            ranks_by_slot[slots[kind][i]] = ranks[kind][part.ranks_by_slot()[i]];
    }
    return with_rank_zero_first(layout, Map(ranks_by_slot));
}

} // namespace radixrank
