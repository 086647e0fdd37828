// Orders of invented levels. Cutting a level of 16 into 4 x 4, with the two parts at different
// places in the order, is what gives a grid tiles in place of rows.
#pragma once

#include "core/order/map.hpp"

#include <functional>

namespace radixrank {

// A factor of a level's count.
struct Piece {
    int level;
    int count;

    bool operator<(const Piece &other) const {
        return level != other.level ? level < other.level : count < other.count;
    }
};

class Tiling {
public:
    // `pieces` make up the regular hierarchy `levels`, and are the fastest-changing first.
    Tiling(const std::vector<Level> &levels, const std::vector<Piece> &pieces);

    // The hierarchy with its invented levels, and the order of those.
    const std::vector<Level> &levels() const { return levels_; }
    Order order() const { return Order(order_); }
    Map map() const { return {Layout(levels_, size_of(levels_)), order()}; }

private:
    std::vector<Level> levels_;
    std::vector<int> order_;
};

// Lower is better. The argument is each rank's slot.
using SlotScore = std::function<double(const std::vector<int> &)>;

// The `wanted` best tilings of different scores, best first, from about `tries` calls of `score`.
// The search is complete if that is enough, and otherwise climbs from `start` and from shuffles.
std::vector<Tiling> find_tilings(const std::vector<Level> &levels, const Order &start,
                                 const SlotScore &score, int tries, int wanted);

} // namespace radixrank
