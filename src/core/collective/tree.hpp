// A spanning tree that enters each member of each level once (Jeannot et al., 2017, section 4).
#pragma once

#include "core/order/layout.hpp"

#include <array>

namespace radixrank {

// One slot's place in such trees. The root leads every member that holds it, and the first slot
// leads each other member, so that any root costs the same.
class Tree {
public:
    // Two for each of 32 levels; a binomial tree has fewer.
    static constexpr int most_children = 64;

    struct Links {
        int parent = -1;
        int child_count = 0;
        std::array<int, most_children> children = {}; // the furthest first
    };

    Tree(const Layout &layout, int slot);

    // The more segments a message has, the deeper and narrower the tree. It allocates nothing.
    Links links(int root, int segments) const;

    // No slot has more children than this, for any root.
    int widest(int segments) const {
        return segments < fewest_to_pipeline ? widest_binomial_ : widest_pipelined_;
    }

private:
    static constexpr int fewest_to_pipeline = 4;

    int slot_;
    int widest_binomial_ = 0;
    int widest_pipelined_ = 0;
    // By level: the first slot of this slot's member and of each sibling, and the end of the last.
    std::vector<std::vector<int>> siblings_;
};

} // namespace radixrank
