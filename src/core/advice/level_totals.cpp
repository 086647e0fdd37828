#include "core/advice/level_totals.hpp"

#include "core/base/text.hpp"
#include "core/recording/collective_traffic.hpp"

namespace radixrank {
namespace {

// What each rank sends and receives across each level. One more level holds what it sends itself.
class LevelCounts {
public:
    LevelCounts(int ranks, int depth)
        : width_(depth + 1), sent_(ranks * width_), received_(ranks * width_), messages_(width_) {}

    void add(int sender, int receiver, int level, double bytes, double messages) {
        sent_[sender * width_ + level] += bytes;
        received_[receiver * width_ + level] += bytes;
        messages_[level] += messages;
    }

    void prefetch(int receiver) const { __builtin_prefetch(&received_[receiver * width_]); }

    double sent(int rank, int level) const { return sent_[rank * width_ + level]; }
    double received(int rank, int level) const { return received_[rank * width_ + level]; }
    double messages(int level) const { return messages_[level]; }

private:
    std::size_t width_;
    std::vector<double> sent_;
    std::vector<double> received_;
    std::vector<double> messages_;
};

void add_pairs(const Traffic &pairs, const LevelIndex &level_index, const std::vector<int> &slots,
               LevelCounts &counts) {
    // In a large irregular job each receiver is a cache miss, so it is fetched some flows ahead.
    constexpr std::size_t look_ahead = 24;
    const auto codes = level_index.codes_of(slots);
    const auto &flows = pairs.flows;
    for (std::size_t i = 0; i < flows.size(); i++) {
        const int later_receiver = flows[std::min(i + look_ahead, flows.size() - 1)].to;
        __builtin_prefetch(&codes[later_receiver]);
        counts.prefetch(later_receiver);
        const Flow &flow = flows[i];
        const int level = level_index.level(codes[flow.from], codes[flow.to]);
        counts.add(flow.from, flow.to, level, flow.bytes, flow.messages);
    }
}

// Sorted by slot, the ranks in one node, socket and so on are consecutive. So their numbers tell
// how many peers each has across each level, and no pair is visited.
void add_group(const GroupTraffic &group, const Layout &layout, const LevelIndex &level_index,
               const std::vector<int> &node_starts, const Map &map, const std::vector<int> &slots,
               LevelCounts &counts) {
    const auto &ranks = map.ranks_by_slot();
    const auto level_between = [&](int slot, int other) {
        return level_index.level(level_index.code(slot), level_index.code(other));
    };
    const std::vector<int> taken = slots_taken_by(group, slots);
    const int size = count_of(taken);
    std::vector<int> shared_with_previous(size); // how many levels
    for (int i = 1; i < size; i++)
        shared_with_previous[i] = level_between(taken[i - 1], taken[i]);

    if (group.leaders) {
        const auto leaders = group.leaders->leaders(taken, slots, node_starts);
        group.leaders->each_flow(leaders, slots, [&](int from, int to, const Flow &flow) {
            counts.add(ranks[from], ranks[to], level_between(from, to), flow.bytes, flow.messages);
        });
        const int node = node_level(layout.levels());
        for (int i = 1; i < size && !leaders.empty(); i++)
            if (shared_with_previous[i] > node)
                counts.add(ranks[taken[i - 1]], ranks[taken[i]], shared_with_previous[i],
                           group.bytes, group.messages);
        return;
    }
    std::vector<int> sharing_outer_level(size, size);
    for (int level = 0; level < layout.depth(); level++) {
        for (int first = 0, end = 0; first < size; first = end) {
            end = first + 1;
            while (end < size && shared_with_previous[end] > level)
                end++;
            const int sharing_level = end - first;
            for (int i = first; i < end; i++) {
                // A rank receives from its peers as much as it sends them.
                const int peers = sharing_outer_level[i] - sharing_level;
                counts.add(ranks[taken[i]], ranks[taken[i]], level, group.bytes * peers,
                           group.messages * peers);
                sharing_outer_level[i] = sharing_level;
            }
        }
    }
}

LevelTotals totals_of(const Layout &layout, const Map &map, const LevelCounts &counts) {
    const int depth = layout.depth();
    LevelTotals totals{.bytes = std::vector<double>(depth),
                       .messages = std::vector<double>(depth),
                       .busiest = std::vector<double>(depth)};
    // By slot, across the level in hand or an outer one.
    std::vector<double> sent_so_far(layout.size());
    std::vector<double> received_so_far(layout.size());
    for (int level = 0; level < depth; level++) {
        totals.messages[level] = counts.messages(level);
        const auto starts = layout.starts(level);
        for (std::size_t member = 0; member + 1 < starts.size(); member++) {
            double leaving = 0;
            double entering = 0;
            for (int slot = starts[member]; slot < starts[member + 1]; slot++) {
                const int rank = map.ranks_by_slot()[slot];
                totals.bytes[level] += counts.sent(rank, level);
                sent_so_far[slot] += counts.sent(rank, level);
                received_so_far[slot] += counts.received(rank, level);
                leaving += sent_so_far[slot];
                entering += received_so_far[slot];
            }
            totals.busiest[level] = std::max({totals.busiest[level], leaving, entering});
        }
        if (level <= node_level(layout.levels()))
            totals.bytes_between_nodes += totals.bytes[level];
    }
    return totals;
}

} // namespace

LevelTotals LevelTotals::of(const Workload &workload, const Layout &layout, const Map &map) {
    const LevelIndex level_index(layout);
    const auto slots = map.slots_by_rank();
    const auto node_starts = layout.node_starts();
    LevelCounts counts(layout.size(), layout.depth());
    for (const auto &phase : workload.phases) {
        add_pairs(phase.pairs, level_index, slots, counts);
        for (const auto &group : phase.groups)
            add_group(group, layout, level_index, node_starts, map, slots, counts);
    }
    return totals_of(layout, map, counts);
}

} // namespace radixrank
