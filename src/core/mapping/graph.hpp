// Traffic as an undirected graph, and what a placement of it costs.
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/order/map.hpp"

#include <algorithm>

namespace radixrank {

class Graph {
public:
    struct Edge {
        int to;
        float weight;
    };

    struct Edges {
        const Edge *first;
        const Edge *last;
        const Edge *begin() const { return first; }
        const Edge *end() const { return last; }
    };

    // An edge weighs the bytes of both directions, and `message_bytes` for each message.
    explicit Graph(const Traffic &traffic, double message_bytes = 0);

    // Vertex i of the result is vertices[i]. `scratch` has a -1 for each vertex, before and after.
    Graph induced(const std::vector<int> &vertices, std::vector<int> &scratch) const;

    int size() const { return static_cast<int>(starts_.size()) - 1; }
    int degree(int vertex) const { return static_cast<int>(starts_[vertex + 1] - starts_[vertex]); }
    Edges edges(int vertex) const {
        return {edges_.data() + starts_[vertex], edges_.data() + starts_[vertex + 1]};
    }

    // These count each edge from both ends.
    std::size_t edge_ends() const { return edges_.size(); }
    double weight() const;

    double mean_degree() const { return static_cast<double>(edge_ends()) / size(); }

    // Each vertex has many more neighbours than in a stencil, and a fair share of all vertices.
    bool is_dense() const { return mean_degree() > std::max(100, size() / 32); }

    // What a visit to every vertex takes, with a look at one edge as the unit.
    double sweep_work() const { return static_cast<double>(edge_ends()) + 10.0 * size(); }

private:
    Graph() = default;
    void add_vertex(Edges ends, std::vector<std::size_t> &places);

    std::vector<std::size_t> starts_ = {0};
    std::vector<Edge> edges_;
};

// For each rank, the index of its node in Layout::node_starts.
std::vector<int> nodes_by_rank(const Layout &layout, const Map &map);

// The sum of weight x distance.
double cost_of(const Graph &graph, const Layout &layout, const Distances &distances,
               const Map &map);
double cost_of(const Traffic &traffic, const Layout &layout, const Distances &distances,
               const Map &map);

} // namespace radixrank
