#include "core/mapping/graph.hpp"

#include "core/order/level_index.hpp"

#include <numeric>

namespace radixrank {

Graph::Graph(const Traffic &traffic, double message_bytes) {
    const auto each_end = [&](auto visit) {
        for (const Flow &flow : traffic.flows) {
            const auto weight = static_cast<float>(flow.bytes + flow.messages * message_bytes);
            if (flow.from != flow.to && weight > 0) {
                visit(flow.from, Edge{flow.to, weight});
                visit(flow.to, Edge{flow.from, weight});
            }
        }
    };
    std::vector<std::size_t> firsts(traffic.ranks + 1); // among all ends, sorted by vertex
    each_end([&](int vertex, Edge) { firsts[vertex + 1]++; });
    std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
    edges_.reserve(firsts.back());

    // A pair may have two flows for one edge, so the ends are sorted out a batch at a time.
    constexpr std::size_t batch_size = 1 << 22;
    std::vector<Edge> batch;
    std::vector<std::size_t> next = firsts;
    std::vector<std::size_t> places(traffic.ranks); // one past where a neighbour was last put
    for (int first = 0, end = 0; first < traffic.ranks; first = end) {
        while (end < traffic.ranks && firsts[end] - firsts[first] < batch_size)
            end++;
        batch.resize(firsts[end] - firsts[first]);
        each_end([&](int vertex, Edge edge) {
            if (vertex >= first && vertex < end)
                batch[next[vertex]++ - firsts[first]] = edge;
        });
        for (int vertex = first; vertex < end; vertex++) {
            const Edge *ends = batch.data() + (firsts[vertex] - firsts[first]);
            add_vertex({ends, ends + (firsts[vertex + 1] - firsts[vertex])}, places);
        }
    }
}

// Closes up the two directions of each pair.
void Graph::add_vertex(Edges ends, std::vector<std::size_t> &places) {
    for (const Edge &edge : ends) {
        if (places[edge.to] > starts_.back()) {
            edges_[places[edge.to] - 1].weight += edge.weight;
        } else {
            edges_.push_back(edge);
            places[edge.to] = edges_.size();
        }
    }
    starts_.push_back(edges_.size());
}

Graph Graph::induced(const std::vector<int> &vertices, std::vector<int> &scratch) const {
    for (std::size_t i = 0; i < vertices.size(); i++)
        scratch[vertices[i]] = static_cast<int>(i);
    Graph part;
    for (const int vertex : vertices) {
        for (const Edge &edge : edges(vertex))
            if (scratch[edge.to] >= 0)
                part.edges_.push_back({scratch[edge.to], edge.weight});
        part.starts_.push_back(part.edges_.size());
    }
    for (const int vertex : vertices)
        scratch[vertex] = -1;
    return part;
}

double Graph::weight() const {
    double total = 0;
    for (const Edge &edge : edges_)
        total += edge.weight;
    return total;
}

std::vector<int> nodes_by_rank(const Layout &layout, const Map &map) {
    const auto starts = layout.node_starts();
    std::vector<int> nodes(layout.size());
    for (std::size_t node = 0; node + 1 < starts.size(); node++)
        for (int slot = starts[node]; slot < starts[node + 1]; slot++)
            nodes[map.ranks_by_slot()[slot]] = static_cast<int>(node);
    return nodes;
}

double cost_of(const Graph &graph, const Layout &layout, const Distances &distances,
               const Map &map) {
    const LevelIndex level_index(layout);
    const auto codes = level_index.codes_of(map.slots_by_rank());
    double cost = 0;
    for (int vertex = 0; vertex < graph.size(); vertex++)
        for (const auto &edge : graph.edges(vertex))
            cost += edge.weight * distances[level_index.level(codes[vertex], codes[edge.to])];
    return cost / 2;
}

double cost_of(const Traffic &traffic, const Layout &layout, const Distances &distances,
               const Map &map) {
    const LevelIndex level_index(layout);
    const auto codes = level_index.codes_of(map.slots_by_rank());
    double cost = 0;
    for (const Flow &flow : traffic.flows)
        if (flow.from != flow.to)
            cost += flow.bytes * distances[level_index.level(codes[flow.from], codes[flow.to])];
    return cost;
}

} // namespace radixrank
