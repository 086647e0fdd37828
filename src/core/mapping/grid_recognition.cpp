// In row order, an axis joins ranks that are one stride apart, and the strides are a chain of
// divisors of the number of ranks. So each possible axis is judged alone, and the grid is the chain
// whose axes carry most bytes across faces. Edges and corners have no say in that choice: they
// would make an 8x8 halo fit 4x2x8 as well.
#include "core/mapping/grid_recognition.hpp"

#include "core/base/text.hpp"
#include "core/order/grid_spec.hpp"

#include <cstdlib>
#include <map>

namespace radixrank {
namespace {

constexpr double least_neighbour_share = 0.8; // of all bytes
constexpr double least_axis_share = 0.01;     // of all bytes, on each of two axes
constexpr double least_linked_share = 0.75;   // of an axis's pairs of neighbours

// The traffic by offset, which is the difference of two ranks.
class Offsets {
public:
    struct Pair {
        int lower_rank;
        float bytes;
    };

    Offsets(const Traffic &traffic, const std::vector<int> &divisors)
        : bytes_(traffic.ranks), list_of_(traffic.ranks, -1) {
        for (const int span : divisors)
            for (const int stride : divisors)
                if (stride < span && span % stride == 0)
                    for (const int offset : {stride, span - stride})
                        keep(offset);
        for (const Flow &flow : traffic.flows) {
            const int offset = std::abs(flow.to - flow.from);
            bytes_[offset] += flow.bytes;
            if (list_of_[offset] >= 0)
                lists_[list_of_[offset]].push_back(
                    {std::min(flow.from, flow.to), static_cast<float>(flow.bytes)});
        }
    }

    // Only for the offset of a step along a possible axis, or round it.
    const std::vector<Pair> &pairs(int offset) const { return lists_[list_of_[offset]]; }

    double total_bytes() const { return std::accumulate(bytes_.begin() + 1, bytes_.end(), 0.0); }

    // What a pair exchanges if it is nothing special: the lower quartile of the offsets' means.
    double background() const {
        std::vector<double> means;
        for (int offset = 1; offset < count_of(bytes_); offset++)
            means.push_back(bytes_[offset] / (count_of(bytes_) - offset));
        const auto quartile = means.begin() + count_of(means) / 4;
        std::nth_element(means.begin(), quartile, means.end());
        return *quartile;
    }

private:
    void keep(int offset) {
        if (list_of_[offset] >= 0)
            return;
        list_of_[offset] = count_of(lists_);
        lists_.emplace_back();
    }

    std::vector<double> bytes_;
    std::vector<int> list_of_;
    std::vector<std::vector<Pair>> lists_;
};

struct GridAxis {
    int stride = 1;
    int extent = 1;
    double face_bytes = 0;
    double merit = 0;
    bool joins_all = false; // every two of its positions are neighbours
};

// The traffic between each rank and the one a stride above it.
class Steps {
public:
    // A pair is linked if it exchanges more than `least_bytes`.
    Steps(const Offsets &offsets, int ranks, int stride, double least_bytes)
        : offsets_(offsets), ranks_(ranks), stride_(stride), bytes_below_(ranks + 1),
          links_below_(ranks + 1) {
        for (const auto &pair : offsets.pairs(stride))
            bytes_below_[pair.lower_rank + 1] += pair.bytes;
        for (int rank = 1; rank <= ranks; rank++) {
            const bool linked = bytes_below_[rank] > least_bytes;
            links_below_[rank] = links_below_[rank - 1] + (linked ? 1 : 0);
            bytes_below_[rank] += bytes_below_[rank - 1];
        }
    }

    // Nothing if too few of its neighbours are linked.
    std::optional<GridAxis> axis(int extent) const {
        const int span = stride_ * extent;
        double inside = 0;
        int links = 0;
        for (int first = 0; first < ranks_; first += span) {
            inside += bytes_below_[first + span - stride_] - bytes_below_[first];
            links += links_below_[first + span - stride_] - links_below_[first];
        }
        const int pairs_inside = ranks_ - ranks_ / extent;
        if (links < least_linked_share * pairs_inside)
            return std::nullopt;

        // If the traffic goes on past the axis's end, this may be a part of a longer axis. The
        // handicap keeps a light collective from cutting a ring of 1024 into 2x512. Cutting into
        // twos loses half of the faces, which is handicap enough.
        const int pairs_past_end = ranks_ - stride_ - pairs_inside;
        const double past_end = bytes_below_.back() - inside;
        const bool goes_on = extent > 2 && pairs_past_end > 0 &&
                             past_end / pairs_past_end > inside / pairs_inside / 2;
        const double round = extent > 2 ? bytes_round(span) : 0;
        return GridAxis{.stride = stride_,
                        .extent = extent,
                        .face_bytes = inside + round,
                        .merit = (inside + round) * (goes_on ? 0.9 : 1),
                        .joins_all = extent == 2 || (extent == 3 && round > inside / 4)};
    }

private:
    double bytes_round(int span) const {
        double bytes = 0;
        for (const auto &pair : offsets_.pairs(span - stride_))
            if (pair.lower_rank % span < stride_)
                bytes += pair.bytes;
        return bytes;
    }

    const Offsets &offsets_;
    int ranks_;
    int stride_;
    // Sums over the pairs whose lower rank is below the index.
    std::vector<double> bytes_below_;
    std::vector<int> links_below_;
};

// The chain of most merit, slowest axis first; empty if none covers all ranks.
std::vector<GridAxis> best_axes(const Offsets &offsets, const std::vector<int> &divisors) {
    struct Chain {
        double merit = 0;
        std::vector<GridAxis> axes;
    };
    const int ranks = divisors.back();
    const double least_bytes = 3 * offsets.background();
    std::map<int, Chain> by_span = {{1, {}}};
    for (const int stride : divisors) {
        if (stride == ranks || by_span.count(stride) == 0 ||
            count_of(offsets.pairs(stride)) < least_linked_share * ranks / 2)
            continue;
        const Steps steps(offsets, ranks, stride, least_bytes);
        for (const int span : divisors) {
            const auto axis =
                span > stride && span % stride == 0 ? steps.axis(span / stride) : std::nullopt;
            if (!axis)
                continue;
            Chain longer = by_span[stride];
            longer.merit += axis->merit;
            longer.axes.insert(longer.axes.begin(), *axis);
            if (longer.merit > by_span[span].merit)
                by_span[span] = longer;
        }
    }
    return by_span[ranks].axes;
}

// On axes that join all, any two ranks would be neighbours, and all-to-all among 8 would be a 2x2x2
// grid. So a diagonal counts only if it also goes along some other axis.
bool mostly_between_neighbours(const Traffic &traffic, const std::vector<GridAxis> &axes,
                               double total_bytes) {
    std::vector<int> positions; // by rank, then by axis
    positions.reserve(traffic.ranks * axes.size());
    for (int rank = 0; rank < traffic.ranks; rank++)
        for (const GridAxis &axis : axes)
            positions.push_back(rank / axis.stride % axis.extent);
    const auto are_neighbours = [&](int from, int to) {
        int moves = 0;
        bool telling = false;
        for (std::size_t i = 0; i < axes.size(); i++) {
            const int gap =
                std::abs(positions[from * axes.size() + i] - positions[to * axes.size() + i]);
            if (gap > 1 && gap < axes[i].extent - 1)
                return false;
            moves += gap > 0 ? 1 : 0;
            telling = telling || (gap > 0 && !axes[i].joins_all);
        }
        return moves <= 1 || telling;
    };
    double allowance = (1 - least_neighbour_share) * total_bytes;
    for (const Flow &flow : traffic.flows) {
        allowance -= are_neighbours(flow.from, flow.to) ? 0 : flow.bytes;
        if (allowance < 0)
            return false;
    }
    return true;
}

// How many different `positions` there are, if they are one run round an axis; otherwise 0.
int run_length(std::vector<int> positions, int extent) {
    std::sort(positions.begin(), positions.end());
    positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
    int gaps = 0;
    int previous = positions.back() - extent;
    for (const int position : positions) {
        gaps += position - previous > 1 ? 1 : 0;
        previous = position;
    }
    return gaps <= 1 ? count_of(positions) : 0;
}

} // namespace

std::optional<std::vector<int>> recognise_grid(const Traffic &traffic) {
    if (traffic.ranks < 4)
        return std::nullopt;
    const auto divisors = divisors_of(traffic.ranks);
    const Offsets offsets(traffic, divisors);
    const double total_bytes = offsets.total_bytes();
    const auto axes = best_axes(offsets, divisors);
    std::vector<int> extents;
    int busy_axes = 0;
    for (const GridAxis &axis : axes) {
        extents.push_back(axis.extent);
        busy_axes += axis.face_bytes >= least_axis_share * total_bytes ? 1 : 0;
    }
    if (busy_axes < 2 || !mostly_between_neighbours(traffic, axes, total_bytes))
        return std::nullopt;
    return extents;
}

std::optional<std::vector<int>> tile_shape(const std::vector<int> &extents, const Layout &layout,
                                           int level, const Map &map) {
    const auto starts = layout.starts(level);
    std::vector<int> common;
    for (int member = 0; member + 1 < count_of(starts); member++) {
        std::vector<int> shape;
        int stride = map.size();
        int volume = 1;
        for (const int extent : extents) {
            stride /= extent;
            std::vector<int> positions;
            for (int slot = starts[member]; slot < starts[member + 1]; slot++)
                positions.push_back(map.ranks_by_slot()[slot] / stride % extent);
            shape.push_back(run_length(std::move(positions), extent));
            volume *= shape.back();
        }
        if (volume != starts[member + 1] - starts[member] || (member > 0 && shape != common))
            return std::nullopt;
        common = shape;
    }
    return common;
}

} // namespace radixrank
