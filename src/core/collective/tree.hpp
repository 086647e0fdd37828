// A spanning tree that enters each member of each level once (Jeannot et al., 2017, section 4).
#pragma once

#include "core/order/layout.hpp"

namespace radixrank {

// One slot's place in such trees. The root leads every member that holds it, and the first slot
// leads each other member, so that any root costs the same.
class Tree {
public:
    struct Links {
        int parent = -1;
        std::vector<int> children; // the furthest first
    };

    Tree(const Layout &layout, int slot);

    // The more segments a message has, the deeper and narrower the tree.
    Links links(int root, int segments) const;

private:
    int slot_;
    // By level: the first slot of this slot's member and of each sibling, and the end of the last.
    std::vector<std::vector<int>> siblings_;
};

} // namespace radixrank
