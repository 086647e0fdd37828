// A graph's vertices in parts that must end up with given sizes.
#pragma once

#include "core/base/random.hpp"
#include "core/mapping/graph.hpp"

namespace radixrank {

// The parts to fill. A cut edge costs its weight, and `far` times that between parts of
// different parents, such as two sockets of different nodes.
struct Parts {
    int count() const { return static_cast<int>(sizes.size()); }
    float distance(int a, int b) const {
        return a == b ? 0 : parents.empty() || parents[a] == parents[b] ? 1 : far;
    }
    bool is_pinned(int vertex) const { return !pinned.empty() && pinned[vertex]; }

    std::vector<int> sizes;
    std::vector<int> parents; // by part; may be empty
    float far = 1;
    // By vertex, or empty: those that annealing, balancing and swapping leave in their parts.
    std::vector<char> pinned = {};
};

// By vertex, its part.
using Labels = std::vector<int>;

double cut_of(const Graph &graph, const Parts &parts, const Labels &labels);

// Gives each part its exact size, by the cheapest chains of moves.
void balance(const Graph &graph, const Parts &parts, Labels &labels);

// Swaps pairs of vertices while that lowers the cut.
void swap_while_better(const Graph &graph, const Parts &parts, Labels &labels);

// Parts of the exact sizes, each grown from a vertex towards its heaviest neighbours.
Labels grow_parts(const Graph &graph, const Parts &parts, Random &random);

} // namespace radixrank
