#include "core/advice/model.hpp"

#include "core/base/text.hpp"

namespace radixrank {

// By rank and level, with one more level for what a rank sends itself.
struct Model::Tally {
    Tally(int ranks, int depth)
        : width(depth + 1), sent(ranks * width), received(ranks * width), messages(width) {}

    std::size_t width;
    std::vector<double> sent;
    std::vector<double> received;
    std::vector<double> messages; // by level only
};

Model::Model(const Workload &workload, const Layout &layout, const LevelCosts &costs)
    : workload_(workload), layout_(layout), costs_(costs), level_index_(layout) {
    for (int level = 0; level < layout.depth(); level++)
        starts_.push_back(layout.starts(level));
}

double Model::work() const {
    double work =
        static_cast<double>(workload_.pairs.flows.size()) + 4.0 * layout_.size() * layout_.depth();
    for (const auto &group : workload_.groups)
        work += 20.0 * count_of(group.members);
    return work;
}

// Sorted by slot, the members that share a member of a level are a run, so no pair is visited.
void Model::add(const GroupTraffic &group, const std::vector<int> &slots, Tally &tally) const {
    std::vector<std::pair<LevelIndex::Code, int>> members;
    for (const int rank : group.members)
        members.emplace_back(level_index_.code(slots[rank]), rank);
    std::sort(members.begin(), members.end());
    const int size = count_of(members);
    std::vector<int> breaks(size + 1, -1);
    for (int i = 1; i < size; i++)
        breaks[i] = level_index_.level(members[i - 1].first, members[i].first);
    const auto count = [&](int sender, int receiver, int level, int times) {
        tally.sent[members[sender].second * tally.width + level] += group.bytes * times;
        tally.received[members[receiver].second * tally.width + level] += group.bytes * times;
        tally.messages[level] += group.messages * times;
    };
    if (group.shape == GroupTraffic::Shape::spanning) {
        for (int i = 1; i < size; i++)
            count(i - 1, i, breaks[i], 1);
        return;
    }
    std::vector<int> together(size, size); // how many share the level above with each
    for (int level = 0; level < layout_.depth(); level++) {
        for (int first = 0, end = 1; first < size; first = end++) {
            while (breaks[end] > level)
                end++;
            for (int i = first; i < end; i++)
                count(i, i, level, std::exchange(together[i], end - first) - (end - first));
        }
    }
}

Prediction Model::predict(const Map &map) const {
    constexpr double busiest_share = 0.2;
    const int depth = layout_.depth();
    const auto slots = map.slots_by_rank();
    const auto codes = level_index_.codes_of(slots);
    Tally tally(layout_.size(), depth);
    const auto &flows = workload_.pairs.flows;
    for (std::size_t i = 0; i < flows.size(); i++) {
        // In a large irregular job, each receiver is a cache miss.
        const int coming = flows[std::min(i + 24, flows.size() - 1)].to;
        __builtin_prefetch(&codes[coming]);
        __builtin_prefetch(&tally.received[coming * tally.width]);
        const Flow &flow = flows[i];
        const int level = level_index_.level(codes[flow.from], codes[flow.to]);
        tally.sent[flow.from * tally.width + level] += flow.bytes;
        tally.received[flow.to * tally.width + level] += flow.bytes;
        tally.messages[level] += flow.messages;
    }
    for (const auto &group : workload_.groups)
        add(group, slots, tally);

    Prediction result{
        Distances(depth), {tally.messages.begin(), tally.messages.end() - 1}, Distances(depth)};
    std::vector<double> out(layout_.size()); // by slot, across this level or an outer one
    std::vector<double> in(layout_.size());
    for (int level = 0; level < depth; level++) {
        int widest = 1;
        for (std::size_t member = 0; member + 1 < starts_[level].size(); member++) {
            double leaving = 0;
            double entering = 0;
            for (int slot = starts_[level][member]; slot < starts_[level][member + 1]; slot++) {
                const std::size_t entry = map.ranks_by_slot()[slot] * tally.width + level;
                result.bytes[level] += tally.sent[entry];
                leaving += out[slot] += tally.sent[entry];
                entering += in[slot] += tally.received[entry];
            }
            result.busiest[level] = std::max({result.busiest[level], leaving, entering});
            widest = std::max(widest, starts_[level][member + 1] - starts_[level][member]);
        }
        const double step =
            costs_.per_byte[level] - (level + 1 < depth ? costs_.per_byte[level + 1] : 0);
        const double total = (1 - busiest_share) * result.bytes[level] * costs_.per_byte[level] +
                             result.messages[level] * costs_.per_message[level];
        result.seconds +=
            1e-9 * (total / layout_.size() + busiest_share * step * result.busiest[level] / widest);
        result.bytes_between_nodes +=
            level <= node_level(layout_.levels()) ? result.bytes[level] : 0;
    }
    return result;
}

} // namespace radixrank
