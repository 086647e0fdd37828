// Where most pairs talk, most of a vertex's weight is the same in any part. Moving single vertices
// at a temperature set by that weight would only melt the parts. So this swaps pairs, and takes its
// temperature from how much the weights differ.
#include "core/mapping/dense_anneal.hpp"

#include "core/mapping/anneal.hpp"

#include <cmath>

namespace radixrank {
namespace {

// How far a typical vertex's weights are from being all equal: the root of their summed squared
// deviations, with a missing edge as 0.
double unevenness_of(const Graph &graph) {
    std::vector<double> values(graph.size());
    for (int vertex = 0; vertex < graph.size(); vertex++) {
        double sum = 0;
        double squares = 0;
        for (const auto &edge : graph.edges(vertex)) {
            sum += edge.weight;
            squares += static_cast<double>(edge.weight) * edge.weight;
        }
        values[vertex] = std::sqrt(std::max(squares - sum * sum / (graph.size() - 1), 0.0));
    }
    const auto median = values.begin() + graph.size() / 2;
    std::nth_element(values.begin(), median, values.end());
    return *median;
}

// Each vertex's weight towards each group of vertices.
class GroupWeights {
public:
    GroupWeights(const Graph &graph, int groups)
        : graph_(graph), weights_(static_cast<std::size_t>(groups) * graph.size()) {}

    // By vertex.
    float *towards(int group) { return &weights_[static_cast<std::size_t>(group) * graph_.size()]; }

    void enter(int vertex, int group) {
        float *joined = towards(group);
        for (const auto &edge : graph_.edges(vertex))
            joined[edge.to] += edge.weight;
    }

    void move(int vertex, int from, int to) {
        float *left = towards(from);
        float *joined = towards(to);
        for (const auto &edge : graph_.edges(vertex)) {
            left[edge.to] -= edge.weight;
            joined[edge.to] += edge.weight;
        }
    }

private:
    const Graph &graph_;
    std::vector<float> weights_;
};

class PairAnnealer {
public:
    PairAnnealer(const Graph &graph, const Parts &parts, Labels &labels)
        : graph_(graph), parts_(parts), labels_(labels),
          parents_(parts.parents.empty() ? std::vector<int>(parts.count()) : parts.parents),
          by_part_(graph, parts.count()),
          by_parent_(graph, *std::max_element(parents_.begin(), parents_.end()) + 1),
          row_(graph.size()), prices_(parts.count()) {
        for (int vertex = 0; vertex < graph.size(); vertex++) {
            by_part_.enter(vertex, labels[vertex]);
            by_parent_.enter(vertex, parents_[labels[vertex]]);
        }
    }

    // Offers each vertex all the others, and takes the first swap that is cheap enough.
    void sweep(float temperature, Random &random) {
        for (int vertex = 0; vertex < graph_.size(); vertex++) {
            if (parts_.is_pinned(vertex))
                continue;
            if (const int other = partner_of(vertex, temperature, random); other >= 0) {
                const int from = labels_[vertex];
                move(vertex, labels_[other]);
                move(other, from);
            }
        }
    }

private:
    // What the vertex's edges save if it is in `part`, against all being cut.
    float pull(int vertex, int part) {
        return by_part_.towards(part)[vertex] +
               (parts_.far - 1) * by_parent_.towards(parents_[part])[vertex];
    }

    int partner_of(int vertex, float temperature, Random &random) {
        const int home = labels_[vertex];
        for (int part = 0; part < parts_.count(); part++)
            prices_[part] = pull(vertex, home) - pull(vertex, part);
        std::fill(row_.begin(), row_.end(), 0.0F);
        for (const auto &edge : graph_.edges(vertex))
            row_[edge.to] = edge.weight;
        const auto &threshold = annealing_thresholds();
        std::uint64_t bits = random.bits();
        int other = random.below(graph_.size());
        for (int left = graph_.size(); left > 0; left--) {
            other = other + 1 < graph_.size() ? other + 1 : 0;
            bits *= 0xd1342543de82ef95;
            const int part = labels_[other];
            // The edge between the two stays cut, though both pulls count it as saved.
            const float price = prices_[part] + pull(other, part) - pull(other, home) +
                                2 * row_[other] * parts_.distance(home, part);
            if (part != home && price < temperature * threshold[bits >> 54] &&
                !parts_.is_pinned(other))
                return other;
        }
        return -1;
    }

    void move(int vertex, int to) {
        const int from = std::exchange(labels_[vertex], to);
        by_part_.move(vertex, from, to);
        if (parents_[from] != parents_[to])
            by_parent_.move(vertex, parents_[from], parents_[to]);
    }

    const Graph &graph_;
    const Parts &parts_;
    Labels &labels_;
    std::vector<int> parents_; // by part
    GroupWeights by_part_;
    GroupWeights by_parent_;
    std::vector<float> row_;    // of the vertex on offer: its weight to each vertex
    std::vector<float> prices_; // and what each part would cost it
};

} // namespace

void anneal_dense(const Graph &graph, const Parts &parts, Labels &labels, double work, double heat,
                  Random &random) {
    // Trying a pair takes about as long as visiting four edges.
    const double sweep_work = 4.0 * graph.size() * graph.size();
    const int sweeps = static_cast<int>(std::min(work / sweep_work, 500.0));
    const double hottest = heat * unevenness_of(graph);
    PairAnnealer annealer(graph, parts, labels);
    for (int sweep = 0; sweep < sweeps; sweep++)
        annealer.sweep(static_cast<float>(hottest * (sweeps - 1 - sweep) / sweeps), random);
    for (int sweep = 0; sweep < 2; sweep++)
        annealer.sweep(0, random);
}

} // namespace radixrank
