// Where each slot sits in a hierarchy, regular or not.
#pragma once

#include "core/order/level.hpp"

namespace radixrank {

class Layout {
public:
    // The first `slots` positions of a regular hierarchy.
    Layout(std::vector<Level> levels, int slots);

    // digits[level][slot], with the slots in ascending order of their digits.
    Layout(std::vector<Level> levels, std::vector<std::vector<int>> digits);

    // The inverse of breaks(). The levels' counts are worked out afresh.
    static Layout from_breaks(std::vector<Level> levels, const std::vector<int> &breaks);

    const std::vector<Level> &levels() const { return levels_; }
    int depth() const { return static_cast<int>(levels_.size()); }
    int size() const { return static_cast<int>(digits_.front().size()); }
    bool regular() const;

    // For each slot, the index among its siblings of the member of `level` that holds it.
    const std::vector<int> &digits(int level) const { return digits_[level]; }

    // On how many levels, from the outermost, two slots agree.
    int shared_levels(int first, int second) const {
        int level = 0;
        while (level < depth() && digits_[level][first] == digits_[level][second])
            level++;
        return level;
    }

    // For each slot, the levels that it shares with the one before; 0 for the first.
    std::vector<int> breaks() const;

    // The first slot of each member of `level`, and then size(). Level -1 is the whole.
    std::vector<int> starts(int level) const;
    std::vector<int> node_starts() const { return starts(node_level(levels_)); }

    // Only these slots, which must ascend, with digits and counts closed up.
    Layout restricted_to(const std::vector<int> &slots) const;

private:
    std::vector<Level> levels_;
    std::vector<std::vector<int>> digits_;
};

} // namespace radixrank
