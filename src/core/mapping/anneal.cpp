#include "core/mapping/anneal.hpp"

#include "core/mapping/dense_anneal.hpp"

#include <cmath>

namespace radixrank {
namespace {

template <bool with_parents>
class Annealer {
public:
    Annealer(const Graph &graph, const Parts &parts, Labels &labels)
        : graph_(graph), parts_(parts), labels_(labels), excess_(parts.count()),
          size_penalties_(parts.count()) {
        for (int part = 0; part < parts.count(); part++)
            excess_[part] = -parts.sizes[part];
        for (const int part : labels)
            excess_[part]++;
    }

    // Offers each vertex the part of a neighbour.
    void sweep(float temperature, float penalty_weight, Random &random) {
        const auto &threshold = annealing_thresholds();
        for (int vertex = 0; vertex < graph_.size(); vertex++) {
            const int degree = graph_.degree(vertex);
            const std::uint64_t bits = random.bits();
            const auto pick = static_cast<std::uint32_t>(bits);
            const int from = labels_[vertex];
            const int to =
                degree == 0 ? Random::scaled(pick, parts_.count())
                            : labels_[graph_.edges(vertex).first[Random::scaled(pick, degree)].to];
            if (from == to || parts_.is_pinned(vertex))
                continue;
            const float penalty =
                size_penalties_[to] - size_penalties_[from] +
                penalty_weight * static_cast<float>(excess_[to] - excess_[from] + 1);
            if (price(vertex, from, to) + penalty < temperature * threshold[bits >> 54]) {
                labels_[vertex] = to;
                excess_[from]--;
                excess_[to]++;
            }
        }
        // A part that stays too large gets dearer, which pushes its excess to parts far away.
        for (int part = 0; part < parts_.count(); part++)
            size_penalties_[part] += 0.005F * penalty_weight * static_cast<float>(excess_[part]);
    }

private:
    float price(int vertex, int from, int to) const {
        float near = 0;
        if (!with_parents || parts_.parents[from] == parts_.parents[to]) {
            for (const auto &edge : graph_.edges(vertex)) {
                const int part = labels_[edge.to];
                near += edge.weight * static_cast<float>((part == from) - (part == to));
            }
            return near;
        }
        float far = 0;
        const int left = parts_.parents[from];
        const int joined = parts_.parents[to];
        for (const auto &edge : graph_.edges(vertex)) {
            const int part = labels_[edge.to];
            const int parent = parts_.parents[part];
            near += edge.weight * static_cast<float>((part == from) - (part == to));
            far += edge.weight * static_cast<float>((parent == left) - (parent == joined));
        }
        return near + (parts_.far - 1) * far;
    }

    const Graph &graph_;
    const Parts &parts_;
    Labels &labels_;
    std::vector<int> excess_;
    std::vector<float> size_penalties_;
};

template <bool with_parents>
void cool(const Graph &graph, const Parts &parts, Labels &labels, int sweeps, double heat,
          Random &random) {
    Annealer<with_parents> annealer(graph, parts, labels);
    const double scale = graph.weight() / graph.size();
    const double part_size = std::max(static_cast<double>(graph.size()) / parts.count(), 16.0);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        const double done = static_cast<double>(sweep) / sweeps;
        const double temperature = heat + (0.03 - heat) * done;
        // Loose sizes let borders wander; only the last sweeps pull them tight.
        const double penalty_weight = 2 / part_size + 0.05 * std::pow(done, 8);
        annealer.sweep(static_cast<float>(scale * temperature),
                       static_cast<float>(scale * penalty_weight), random);
    }
}

void anneal_by_moves(const Graph &graph, const Parts &parts, Labels &labels, double work,
                     double heat, Random &random) {
    const int sweeps = static_cast<int>(std::min(work / graph.sweep_work(), 1e8));
    if (parts.parents.empty())
        cool<false>(graph, parts, labels, sweeps, heat, random);
    else
        cool<true>(graph, parts, labels, sweeps, heat, random);
    balance(graph, parts, labels);
    swap_while_better(graph, parts, labels);
}

} // namespace

const std::array<float, 1024> &annealing_thresholds() {
    static const auto table = [] {
        std::array<float, 1024> values{};
        for (std::size_t i = 0; i < values.size(); i++)
            values[i] = static_cast<float>(-std::log((static_cast<double>(i) + 0.5) / 1024));
        return values;
    }();
    return table;
}

void anneal(const Graph &graph, const Parts &parts, Labels &labels, double work, double heat,
            Random &random) {
    // anneal_dense holds a weight for each vertex and part.
    if (!graph.is_dense() || parts.count() > graph.mean_degree()) {
        anneal_by_moves(graph, parts, labels, work, heat, random);
        return;
    }
    // Moves suit weights that fade with distance, and swaps those with an even background.
    balance(graph, parts, labels);
    const auto try_out = [&](auto method) {
        Labels other = labels;
        method(graph, parts, other, work, heat, random);
        if (cut_of(graph, parts, other) < cut_of(graph, parts, labels))
            labels = other;
    };
    try_out(anneal_by_moves);
    try_out(anneal_dense);
}

} // namespace radixrank
