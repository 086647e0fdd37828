#include "core/mapping/graph_tilings.hpp"

#include "core/base/random.hpp"
#include "core/order/level_index.hpp"

namespace radixrank {
namespace {

constexpr int sample_size = 16384;

// All edges, or a draw by weight.
std::vector<Flow> sample_of(const Graph &graph) {
    const bool whole = graph.edge_ends() / 2 <= sample_size;
    const double step = graph.weight() / 2 / sample_size;
    Random random(1);
    std::vector<Flow> sample;
    for (int vertex = 0; vertex < graph.size(); vertex++)
        for (const auto &edge : graph.edges(vertex))
            if (vertex < edge.to && (whole || edge.weight > step * random.fraction()))
                sample.push_back(
                    {vertex, edge.to, whole ? edge.weight : std::max<double>(edge.weight, step)});
    return sample;
}

} // namespace

std::vector<Tiling> tilings_for(const Graph &graph, const Layout &layout,
                                const Distances &distances, const Order &start, double work,
                                int wanted) {
    if (!layout.regular())
        return {};
    const LevelIndex level_index(layout);
    const auto sample = sample_of(graph);
    const auto score = [&](const std::vector<int> &slots) {
        double cost = 0;
        for (const Flow &flow : sample)
            cost += flow.bytes * distances[level_index.level(level_index.code(slots[flow.from]),
                                                             level_index.code(slots[flow.to]))];
        return cost;
    };
    const double tries = work / (static_cast<double>(sample.size()) + graph.size());
    return find_tilings(layout.levels(), start, score,
                        static_cast<int>(std::clamp(tries, 100.0, 20000.0)), wanted);
}

} // namespace radixrank
