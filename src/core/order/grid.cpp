#include "core/order/grid.hpp"

#include "core/base/text.hpp"
#include "core/order/level_index.hpp"

#include <cmath>
#include <map>
#include <optional>

namespace radixrank {
namespace {

using Shape = std::vector<int>;

Shape strides_of(const Shape &sizes) {
    Shape strides(sizes.size(), 1);
    for (int axis = count_of(sizes) - 1; axis > 0; axis--)
        strides[axis - 1] = strides[axis] * sizes[axis];
    return strides;
}

// For a regular hierarchy: equal boxes at each level, the cheapest of all ways to divide them.
class Boxes {
public:
    Boxes(const Grid &grid, std::vector<int> counts, const Distances &distances)
        : grid_(grid), counts_(std::move(counts)), distances_(distances) {}

    Map map() {
        const Shape strides = strides_of(grid_.sizes);
        std::vector<int> ranks = {0}; // the first cell of each box so far
        Shape box = grid_.sizes;
        for (int level = 0; level < count_of(counts_); level++) {
            const Shape inner = best(box, level).inner;
            for (std::size_t axis = 0; axis < box.size(); axis++) {
                std::vector<int> next;
                for (const int first : ranks)
                    for (int at = 0; at < box[axis]; at += inner[axis])
                        next.push_back(first + at * strides[axis]);
                ranks.swap(next);
            }
            box = inner;
        }
        return Map(ranks);
    }

    Shape outermost_box() { return best(grid_.sizes, 0).inner; }

private:
    struct Division {
        double cost = HUGE_VAL; // for each cell
        Shape inner;
    };

    const Division &best(const Shape &box, int level) {
        const auto [entry, fresh] = known_.try_emplace({level, box});
        if (fresh && level == count_of(counts_))
            entry->second.cost = 0;
        else if (fresh)
            divide(box, level, box, 0, counts_[level], 0, entry->second);
        return entry->second;
    }

    // Shares the factor `left` among the axes from `axis` on.
    void divide(const Shape &box, int level, Shape inner, int axis, int left, double cut,
                Division &found) {
        if (left == 1) {
            const double cost = cut * distances_[level] + best(inner, level + 1).cost;
            if (cost < found.cost - 1e-12)
                found = {cost, inner};
            return;
        }
        // With many axes the ways are too many, so the first few thousand must do.
        if (axis == count_of(box) || (++tries_ > 200000 && found.cost < HUGE_VAL))
            return;
        for (int parts = std::min(left, box[axis]); parts > 0; parts--) {
            if (left % parts != 0 || box[axis] % parts != 0)
                continue;
            const bool opens_ring =
                parts > 1 && grid_.periodic[axis] && box[axis] == grid_.sizes[axis];
            inner[axis] = box[axis] / parts;
            divide(box, level, inner, axis + 1, left / parts,
                   cut + (parts - (opens_ring ? 0.0 : 1.0)) / box[axis], found);
        }
    }

    const Grid &grid_;
    std::vector<int> counts_;
    const Distances &distances_;
    std::map<std::pair<int, Shape>, Division> known_;
    long tries_ = 0;
};

// For any hierarchy: halves the cells across their longest side, again and again. The cuts may have
// a step in them, so it also serves where no equal boxes are near to cubes.
class Bisection {
public:
    // A cell is a cube, unless its sides are given.
    Bisection(const Grid &grid, const Layout &layout, Shape sides = {})
        : grid_(grid), layout_(layout), sides_(std::move(sides)), cells_{{0, 0}} {
        sides_.resize(grid.sizes.size(), 1);
        // A cell's coordinates are packed into one word, to be read without dividing.
        int shift = 0;
        shifts_.resize(grid.sizes.size());
        masks_.resize(grid.sizes.size());
        for (int axis = count_of(grid.sizes) - 1; axis >= 0; axis--) {
            shifts_[axis] = shift;
            for (; masks_[axis] + 1 < static_cast<std::uint64_t>(grid.sizes[axis]); shift++)
                masks_[axis] = 2 * masks_[axis] + 1;
            const int filled = count_of(cells_);
            for (int rank = filled; rank < filled * grid.sizes[axis]; rank++)
                cells_.push_back(
                    {cells_[rank - filled].word + (std::uint64_t{1} << shifts_[axis]), rank});
        }
    }

    // The first cut is across `axis`, unless that is negative.
    Map map(int axis) {
        cut(0, layout_.size(), axis);
        std::vector<int> ranks;
        for (const Cell &cell : cells_)
            ranks.push_back(cell.rank);
        return Map(ranks);
    }

private:
    struct Cell {
        std::uint64_t word;
        int rank;
    };

    int longest_axis(int first, int end) const {
        int longest = 0;
        std::uint64_t length = 0;
        for (int axis = 0; axis < count_of(masks_); axis++) {
            const std::uint64_t mask = masks_[axis] << shifts_[axis];
            std::uint64_t low = mask;
            std::uint64_t high = 0;
            for (int i = first; i < end; i++) {
                low = std::min(low, cells_[i].word & mask);
                high = std::max(high, cells_[i].word & mask);
            }
            std::uint64_t span = ((high - low) >> shifts_[axis]) + 1;
            // A ring must be cut twice.
            span *= span == 1 ? 0
                    : grid_.periodic[axis] && span == static_cast<std::uint64_t>(grid_.sizes[axis])
                        ? 1
                        : 2;
            span *= sides_[axis];
            if (span > length) {
                length = span;
                longest = axis;
            }
        }
        return longest;
    }

    void cut(int first, int end, int axis = -1) {
        const int level = layout_.shared_levels(first, end - 1);
        if (level >= layout_.depth() - 1)
            return;
        const auto digits = layout_.digits(level).begin();
        const int half = (digits[first] + digits[end - 1] + 1) / 2;
        const int middle =
            static_cast<int>(std::lower_bound(digits + first, digits + end, half) - digits);
        axis = axis < 0 ? longest_axis(first, end) : axis;
        const std::uint64_t mask = masks_[axis] << shifts_[axis];
        std::nth_element(cells_.begin() + first, cells_.begin() + middle, cells_.begin() + end,
                         [&](const Cell &a, const Cell &b) {
                             return std::pair(a.word & mask, a.rank) <
                                    std::pair(b.word & mask, b.rank);
                         });
        for (const auto &[from, to] : {std::pair(first, middle), std::pair(middle, end)}) {
            if (layout_.shared_levels(from, to - 1) >= layout_.depth() - 1)
                std::sort(cells_.begin() + from, cells_.begin() + to,
                          [](const Cell &a, const Cell &b) { return a.rank < b.rank; });
            cut(from, to);
        }
    }

    const Grid &grid_;
    const Layout &layout_;
    Shape sides_;
    std::vector<Cell> cells_; // by slot
    std::vector<int> shifts_;
    std::vector<std::uint64_t> masks_;
};

Grid open_grid(const Shape &sizes) { return {.sizes = sizes, .periodic = Shape(sizes.size())}; }

// Not the advice's costs, which are tuned and measured: a grid order's map must not change with
// them. Each level counts twice as much as the next inner one, and the nodes 16 times as much.
Distances grid_distances(const std::vector<Level> &levels) {
    Distances distances;
    double distance = 1;
    for (int level = 0; level < count_of(levels); level++) {
        distances.push_back(distance);
        distance /= levels[level].count > 1 ? 2 : 1;
        distance /= level == node_level(levels) ? 8 : 1;
    }
    return distances;
}

// `cells` number a smaller grid of `sizes`, which starts at the origin of `grid` and goes through
// it in `steps`. The result is their numbers in `grid`.
std::vector<int> ranks_of_cells(const Map &cells, const Shape &sizes, const Shape &steps,
                                const Grid &grid) {
    const Shape own_strides = strides_of(sizes);
    const Shape strides = strides_of(grid.sizes);
    std::vector<int> ranks;
    for (const int cell : cells.ranks_by_slot()) {
        int rank = 0;
        for (std::size_t axis = 0; axis < sizes.size(); axis++)
            rank += cell / own_strides[axis] % sizes[axis] * steps[axis] * strides[axis];
        ranks.push_back(rank);
    }
    return ranks;
}

// Gives each node the same box, if all have as many slots. Uneven switches or caches rule out
// Boxes, and Bisection alone would leave the nodes ragged.
std::optional<Map> boxes_on_nodes(const Grid &grid, const Layout &layout,
                                  const Distances &distances) {
    auto starts = layout.node_starts();
    const int nodes = count_of(starts) - 1;
    const int per_node = starts[1];
    for (int node = 0; node < nodes; node++)
        if (nodes == 1 || starts[node + 1] - starts[node] != per_node)
            return std::nullopt;
    starts.pop_back();

    const Shape box = Boxes(grid, {nodes, per_node}, {1, 0}).outermost_box();
    Shape boxes;
    for (std::size_t axis = 0; axis < box.size(); axis++)
        boxes.push_back(grid.sizes[axis] / box[axis]);
    const auto corners = ranks_of_cells(
        Bisection(open_grid(boxes), layout.restricted_to(starts), box).map(-1), boxes, box, grid);

    std::map<std::vector<int>, std::vector<int>> insides; // by the breaks of a node
    std::vector<int> ranks;
    for (int node = 0; node < nodes; node++) {
        std::vector<int> breaks(per_node);
        for (int i = 1; i < per_node; i++)
            breaks[i] = layout.shared_levels(starts[node] + i - 1, starts[node] + i);
        auto &inside = insides[breaks];
        if (inside.empty()) {
            const Map cells =
                tile_grid(open_grid(box), Layout::from_breaks(layout.levels(), breaks), distances,
                          Map::identity(per_node));
            inside = ranks_of_cells(cells, box, Shape(box.size(), 1), grid);
        }
        for (const int offset : inside)
            ranks.push_back(corners[node] + offset);
    }
    return Map(ranks);
}

} // namespace

double cost_of(const Grid &grid, const Layout &layout, const Distances &distances, const Map &map) {
    const LevelIndex level_index(layout);
    const auto codes = level_index.codes_of(map.slots_by_rank());
    const Shape strides = strides_of(grid.sizes);
    double cost = 0;
    for (std::size_t axis = 0; axis < strides.size(); axis++) {
        const int stride = strides[axis];
        const int span = stride * grid.sizes[axis];
        const int pairs = grid.periodic[axis] && span > stride ? span : span - stride;
        for (int first = 0; first < map.size(); first += span)
            for (int i = 0; i < pairs; i++)
                cost += distances[level_index.level(
                    codes[first + i], codes[first + i + stride - (i + stride < span ? 0 : span)])];
    }
    return cost;
}

Map tile_grid(const Grid &grid, const Layout &layout, const Distances &distances,
              const Map &present) {
    Map best = present;
    double lowest = cost_of(grid, layout, distances, present);
    const auto offer = [&](const Map &map) {
        if (const double cost = cost_of(grid, layout, distances, map); cost < lowest * (1 - 1e-9)) {
            lowest = cost;
            best = map;
        }
    };
    if (layout.regular())
        offer(Boxes(grid, counts_of(layout.levels()), distances).map());
    const int axes_to_try = layout.size() <= 65536 ? count_of(grid.sizes) : 0;
    for (int axis = -1; axis < axes_to_try; axis++)
        if (axis < 0 || grid.sizes[axis] > 1)
            offer(Bisection(grid, layout).map(axis));
    return best;
}

Map grid_map(const std::vector<int> &extents, const Layout &layout) {
    Shape sizes = extents;
    sizes.erase(std::remove(sizes.begin(), sizes.end(), 1), sizes.end());
    Map best = Map::identity(layout.size());
    if (sizes.size() < 2)
        return best;
    const Grid grid = open_grid(sizes);
    const Distances distances = grid_distances(layout.levels());
    if (auto boxed = boxes_on_nodes(grid, layout, distances);
        boxed && cost_of(grid, layout, distances, *boxed) < cost_of(grid, layout, distances, best))
        best = std::move(*boxed);
    return tile_grid(grid, layout, distances, best);
}

} // namespace radixrank
