#include "core/advice/model.hpp"

#include "core/base/text.hpp"

namespace radixrank {

// What each rank sends and receives across each level. One more level holds what it sends itself.
class Model::LevelCounts {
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

Model::Model(const Workload &workload, const Layout &layout, const LevelCosts &costs)
    : workload_(workload), layout_(layout), costs_(costs), level_index_(layout) {
    for (int level = 0; level < layout.depth(); level++) {
        const auto &starts = starts_.emplace_back(layout.starts(level));
        int widest = 1;
        for (std::size_t member = 0; member + 1 < starts.size(); member++)
            widest = std::max(widest, starts[member + 1] - starts[member]);
        widest_members_.push_back(widest);
    }
}

double Model::work() const {
    double work =
        static_cast<double>(workload_.pairs.flows.size()) + 4.0 * layout_.size() * layout_.depth();
    for (const auto &group : workload_.groups)
        work += 20.0 * count_of(group.members);
    return work;
}

void Model::add_pairs(const std::vector<int> &slots, LevelCounts &counts) const {
    // In a large irregular job each receiver is a cache miss, so it is fetched some flows ahead.
    constexpr std::size_t look_ahead = 24;
    const auto codes = level_index_.codes_of(slots);
    const auto &flows = workload_.pairs.flows;
    for (std::size_t i = 0; i < flows.size(); i++) {
        const int later_receiver = flows[std::min(i + look_ahead, flows.size() - 1)].to;
        __builtin_prefetch(&codes[later_receiver]);
        counts.prefetch(later_receiver);
        const Flow &flow = flows[i];
        const int level = level_index_.level(codes[flow.from], codes[flow.to]);
        counts.add(flow.from, flow.to, level, flow.bytes, flow.messages);
    }
}

// Sorted by slot, the ranks in one node, socket and so on are consecutive. So their numbers tell
// how many peers each has across each level, and no pair is visited.
void Model::add_group(const GroupTraffic &group, const std::vector<int> &slots,
                      LevelCounts &counts) const {
    std::vector<int> ranks = group.members;
    std::sort(ranks.begin(), ranks.end(), [&](int a, int b) { return slots[a] < slots[b]; });
    const int size = count_of(ranks);
    std::vector<int> shared_with_previous(size); // how many levels
    for (int i = 1; i < size; i++)
        shared_with_previous[i] = level_index_.level(level_index_.code(slots[ranks[i - 1]]),
                                                     level_index_.code(slots[ranks[i]]));

    if (group.shape == GroupTraffic::Shape::spanning) {
        for (int i = 1; i < size; i++)
            counts.add(ranks[i - 1], ranks[i], shared_with_previous[i], group.bytes,
                       group.messages);
        return;
    }
    std::vector<int> sharing_outer_level(size, size);
    for (int level = 0; level < layout_.depth(); level++) {
        for (int first = 0, end = 0; first < size; first = end) {
            end = first + 1;
            while (end < size && shared_with_previous[end] > level)
                end++;
            const int sharing_level = end - first;
            for (int i = first; i < end; i++) {
                // A rank receives from its peers as much as it sends them.
                const int peers = sharing_outer_level[i] - sharing_level;
                counts.add(ranks[i], ranks[i], level, group.bytes * peers, group.messages * peers);
                sharing_outer_level[i] = sharing_level;
            }
        }
    }
}

Prediction Model::totals_of(const Map &map, const LevelCounts &counts) const {
    const int depth = layout_.depth();
    Prediction totals{
        .bytes = Distances(depth), .messages = Distances(depth), .busiest = Distances(depth)};
    // By slot, across the level in hand or an outer one.
    std::vector<double> sent_so_far(layout_.size());
    std::vector<double> received_so_far(layout_.size());
    for (int level = 0; level < depth; level++) {
        totals.messages[level] = counts.messages(level);
        const auto &starts = starts_[level];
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
        if (level <= node_level(layout_.levels()))
            totals.bytes_between_nodes += totals.bytes[level];
    }
    return totals;
}

double Model::seconds_for(const Prediction &prediction) const {
    constexpr double busiest_share = 0.2;
    double seconds = 0;
    for (int level = 0; level < layout_.depth(); level++) {
        const double byte_cost = costs_.per_byte[level];
        const double inner_byte_cost = level + 1 < layout_.depth() ? costs_.per_byte[level + 1] : 0;
        const double of_all_ranks = (1 - busiest_share) * prediction.bytes[level] * byte_cost +
                                    prediction.messages[level] * costs_.per_message[level];
        const double of_busiest_member =
            busiest_share * (byte_cost - inner_byte_cost) * prediction.busiest[level];
        seconds +=
            1e-9 * (of_all_ranks / layout_.size() + of_busiest_member / widest_members_[level]);
    }
    return seconds;
}

Prediction Model::predict(const Map &map) const {
    const auto slots = map.slots_by_rank();
    LevelCounts counts(layout_.size(), layout_.depth());
    add_pairs(slots, counts);
    for (const auto &group : workload_.groups)
        add_group(group, slots, counts);
    Prediction prediction = totals_of(map, counts);
    prediction.seconds = seconds_for(prediction);
    return prediction;
}

} // namespace radixrank
