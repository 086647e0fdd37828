#include "core/order/metrics.hpp"

#include "core/base/text.hpp"

#include <cmath>
#include <numeric>

namespace radixrank {
namespace {

using Count = std::int64_t;

// sharing[l] counts ordered pairs, a rank with itself too, that agree on the l outermost levels.
std::vector<Count> pairs_from(const std::vector<Count> &sharing) {
    std::vector<Count> pairs;
    for (int level = count_of(sharing) - 2; level >= 0; level--)
        pairs.push_back((sharing[level] - sharing[level + 1]) / 2);
    return pairs;
}

// For each level, a range of digits from `first` up to `second`.
using Box = std::vector<std::pair<Count, Count>>;

// The ranks below `size`, as disjoint boxes: those that first fall below it at each digit.
std::vector<Box> boxes_below(const std::vector<int> &counts, const Order &order, Count size) {
    Box box;
    Count weight = 1;
    for (const int count : counts) {
        box.emplace_back(0, count);
        weight *= count;
    }
    std::vector<Box> boxes;
    for (auto level = order.levels().rbegin(); level != order.levels().rend() && size > 0;
         ++level) {
        weight /= counts[*level];
        const Count digit = size / weight;
        size %= weight;
        box[*level] = {0, digit};
        boxes.push_back(box);
        box[*level] = {digit, digit + 1};
    }
    return boxes;
}

} // namespace

std::vector<double> Metrics::pairs_percent() const {
    const auto total = static_cast<double>(std::accumulate(pairs.begin(), pairs.end(), Count{0}));
    std::vector<double> percent;
    for (const Count count : pairs)
        percent.push_back(count == 0 ? 0
                                     : std::round(1000 * static_cast<double>(count) / total) / 10);
    return percent;
}

Metrics measure(const Layout &layout, const Map &map, int group_size) {
    const int depth = layout.depth();
    std::vector<int> slots = map.slots_by_rank();
    slots.resize(group_size);
    Metrics metrics;
    for (int rank = 1; rank < group_size; rank++)
        metrics.ring_cost += depth - layout.shared_levels(slots[rank - 1], slots[rank]);

    std::sort(slots.begin(), slots.end());
    std::vector<Count> sharing(depth + 1);
    std::vector<Count> run(depth + 1); // how many earlier ranks share that many levels
    for (int i = 0; i < group_size; i++) {
        const int shared = i == 0 ? -1 : layout.shared_levels(slots[i - 1], slots[i]);
        for (int level = 0; level <= depth; level++) {
            run[level] = level <= shared ? run[level] + 1 : 0;
            sharing[level] += 2 * run[level] + 1;
        }
    }
    metrics.pairs = pairs_from(sharing);
    return metrics;
}

Metrics measure(const std::vector<int> &counts, const Order &order, int group_size) {
    const int depth = count_of(counts);
    Metrics metrics;
    // A step to the next rank changes the digits up to the one that takes the carry.
    Count steps = group_size - 1;
    int outermost = depth;
    for (const int level : order.levels()) {
        if (counts[level] > 1)
            outermost = std::min(outermost, level);
        metrics.ring_cost += (steps - steps / counts[level]) * (depth - outermost);
        steps /= counts[level];
    }

    std::vector<Count> sharing(depth + 1);
    std::vector<Count> free(depth + 1, 1); // pairs of digits at this level and those inside it
    const auto boxes = boxes_below(counts, order, group_size);
    for (const Box &a : boxes) {
        for (const Box &b : boxes) {
            for (int l = depth - 1; l >= 0; l--)
                free[l] = free[l + 1] * (a[l].second - a[l].first) * (b[l].second - b[l].first);
            Count equal = 1;
            for (int l = 0; l <= depth && equal > 0; l++) {
                sharing[l] += equal * free[l];
                if (l < depth)
                    equal *= std::min(a[l].second, b[l].second) - std::max(a[l].first, b[l].first);
            }
        }
    }
    metrics.pairs = pairs_from(sharing);
    return metrics;
}

} // namespace radixrank
