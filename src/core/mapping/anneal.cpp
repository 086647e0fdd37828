#include "core/mapping/anneal.hpp"

#include <array>
#include <cmath>

namespace radixrank {
namespace {

// Exponentially distributed: a move is taken if its price is below the temperature times one.
const std::array<float, 1024> &allowances() {
    static const auto table = [] {
        std::array<float, 1024> values{};
        for (std::size_t i = 0; i < values.size(); i++)
            values[i] = static_cast<float>(-std::log((static_cast<double>(i) + 0.5) / 1024));
        return values;
    }();
    return table;
}

template <bool with_families>
class Annealer {
public:
    Annealer(const Graph &graph, const Parts &parts, Labels &labels)
        : graph_(graph), parts_(parts), labels_(labels), excess_(parts.count()),
          rents_(parts.count()) {
        for (int part = 0; part < parts.count(); part++)
            excess_[part] = -parts.sizes[part];
        for (const int part : labels)
            excess_[part]++;
    }

    // Offers each vertex the part of a neighbour.
    void sweep(float temperature, float stiffness, Random &random) {
        const auto &allowance = allowances();
        for (int vertex = 0; vertex < graph_.size(); vertex++) {
            const int degree = graph_.degree(vertex);
            const std::uint64_t bits = random.bits();
            const auto pick = static_cast<std::uint32_t>(bits);
            const int from = labels_[vertex];
            const int to =
                degree == 0 ? Random::scaled(pick, parts_.count())
                            : labels_[graph_.edges(vertex).first[Random::scaled(pick, degree)].to];
            if (from == to)
                continue;
            const float penalty = rents_[to] - rents_[from] +
                                  stiffness * static_cast<float>(excess_[to] - excess_[from] + 1);
            if (price(vertex, from, to) + penalty < temperature * allowance[bits >> 54]) {
                labels_[vertex] = to;
                excess_[from]--;
                excess_[to]++;
            }
        }
        // A part that stays too large gets dearer, which pushes its excess to parts far away.
        for (int part = 0; part < parts_.count(); part++)
            rents_[part] += 0.005F * stiffness * static_cast<float>(excess_[part]);
    }

private:
    float price(int vertex, int from, int to) const {
        float near = 0;
        if (!with_families || parts_.families[from] == parts_.families[to]) {
            for (const auto &edge : graph_.edges(vertex)) {
                const int part = labels_[edge.to];
                near += edge.weight * static_cast<float>((part == from) - (part == to));
            }
            return near;
        }
        float far = 0;
        const int left = parts_.families[from];
        const int joined = parts_.families[to];
        for (const auto &edge : graph_.edges(vertex)) {
            const int part = labels_[edge.to];
            const int family = parts_.families[part];
            near += edge.weight * static_cast<float>((part == from) - (part == to));
            far += edge.weight * static_cast<float>((family == left) - (family == joined));
        }
        return near + (parts_.far - 1) * far;
    }

    const Graph &graph_;
    const Parts &parts_;
    Labels &labels_;
    std::vector<int> excess_;
    std::vector<float> rents_;
};

template <bool with_families>
void cool(const Graph &graph, const Parts &parts, Labels &labels, int sweeps, double heat,
          Random &random) {
    Annealer<with_families> annealer(graph, parts, labels);
    const double scale = graph.weight() / graph.size();
    const double part_size = std::max(static_cast<double>(graph.size()) / parts.count(), 16.0);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        const double done = static_cast<double>(sweep) / sweeps;
        const double temperature = heat + (0.03 - heat) * done;
        // Loose sizes let borders wander; only the last sweeps pull them tight.
        const double stiffness = 2 / part_size + 0.05 * std::pow(done, 8);
        annealer.sweep(static_cast<float>(scale * temperature),
                       static_cast<float>(scale * stiffness), random);
    }
}

} // namespace

void anneal(const Graph &graph, const Parts &parts, Labels &labels, double work, double heat,
            Random &random) {
    const int sweeps = static_cast<int>(std::min(work / graph.sweep_work(), 1e8));
    if (parts.families.empty())
        cool<false>(graph, parts, labels, sweeps, heat, random);
    else
        cool<true>(graph, parts, labels, sweeps, heat, random);
    balance(graph, parts, labels);
    polish(graph, parts, labels);
}

} // namespace radixrank
