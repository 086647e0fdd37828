#include "core/mapping/partition.hpp"

#include "core/base/text.hpp"

#include <cmath>
#include <map>
#include <queue>

namespace radixrank {
namespace {

// A vertex's weight towards each part and parent, from which any move's price follows.
class NeighbourWeights {
public:
    explicit NeighbourWeights(const Parts &parts)
        : parts_(parts), by_part_(parts.count()), by_parent_(parts.count()) {}

    void measure(const Graph &graph, const Labels &labels, int vertex) {
        for (const int part : touched_)
            by_part_[part] = by_parent_[parent(part)] = 0;
        touched_.clear();
        for (const auto &edge : graph.edges(vertex)) {
            const int part = labels[edge.to];
            if (by_part_[part] == 0)
                touched_.push_back(part);
            by_part_[part] += edge.weight;
            by_parent_[parent(part)] += edge.weight;
        }
    }

    const std::vector<int> &touched() const { return touched_; }

    double price(int from, int to) const {
        return by_part_[from] - by_part_[to] +
               (parts_.far - 1) * (by_parent_[parent(from)] - by_parent_[parent(to)]);
    }

private:
    int parent(int part) const { return parts_.parents.empty() ? 0 : parts_.parents[part]; }

    const Parts &parts_;
    std::vector<double> by_part_;
    std::vector<double> by_parent_;
    std::vector<int> touched_;
};

class Balancer {
public:
    Balancer(const Graph &graph, const Parts &parts, Labels &labels)
        : graph_(graph), parts_(parts), labels_(labels), weights_(parts), members_(parts.count()),
          step_cost_(1e-3 * graph.weight() / static_cast<double>(graph.edge_ends() + 1) + 1e-30) {
        for (int vertex = 0; vertex < graph.size(); vertex++)
            members_[labels[vertex]].push_back(vertex);
    }

    void run() {
        int too_small = 0;
        for (int part = 0; part < parts_.count(); part++) {
            while (excess(part) > 0) {
                while (excess(too_small) >= 0)
                    too_small++;
                move_one_out(part, too_small);
            }
        }
    }

private:
    struct Step {
        double price = HUGE_VAL;
        int vertex = -1; // the one that enters the part
    };

    int excess(int part) const { return count_of(members_[part]) - parts_.sizes[part]; }

    // Dijkstra over the parts. `too_small` is in reach from anywhere, since a graph may fall apart.
    // Among many parts it settles for the best that a short search has met.
    void move_one_out(int source, int too_small) {
        std::vector<Step> steps(parts_.count());
        std::priority_queue<std::pair<double, int>> queue;
        steps[source].price = 0;
        int part = source;
        int met = -1;
        for (int steps_left = parts_.count() > 128 ? 16 : 128; excess(part) >= 0; steps_left--) {
            for (const int vertex : members_[part]) {
                if (parts_.is_pinned(vertex))
                    continue;
                weights_.measure(graph_, labels_, vertex);
                const auto offer = [&](int to) {
                    const double price =
                        steps[part].price + std::max(weights_.price(part, to), 0.0) + step_cost_;
                    if (price < steps[to].price) {
                        steps[to] = {.price = price, .vertex = vertex};
                        queue.emplace(-price, to);
                    }
                };
                std::for_each(weights_.touched().begin(), weights_.touched().end(), offer);
                offer(too_small);
                for (const int to : weights_.touched())
                    if (excess(to) < 0 && (met < 0 || steps[to].price < steps[met].price))
                        met = to;
            }
            while (-queue.top().first > steps[queue.top().second].price)
                queue.pop();
            part = steps_left <= 0 && met >= 0 ? met : queue.top().second;
            queue.pop();
        }
        while (part != source) {
            const int vertex = steps[part].vertex;
            auto &left = members_[labels_[vertex]];
            left.erase(std::find(left.begin(), left.end(), vertex));
            members_[part].push_back(vertex);
            std::swap(labels_[vertex], part);
        }
    }

    const Graph &graph_;
    const Parts &parts_;
    Labels &labels_;
    NeighbourWeights weights_;
    std::vector<std::vector<int>> members_;
    double step_cost_; // prefers short chains
};

// One sweep over all pairs of adjacent parts. False if it found nothing.
bool swap_pairs(const Graph &graph, const Parts &parts, Labels &labels) {
    constexpr std::size_t tried = 4;
    std::map<std::pair<int, int>, std::vector<std::pair<double, int>>> offers;
    NeighbourWeights weights(parts);
    for (int vertex = 0; vertex < graph.size(); vertex++) {
        if (parts.is_pinned(vertex))
            continue;
        weights.measure(graph, labels, vertex);
        for (const int to : weights.touched())
            if (to != labels[vertex])
                offers[{labels[vertex], to}].emplace_back(weights.price(labels[vertex], to),
                                                          vertex);
    }
    for (auto &[pair, list] : offers) {
        std::sort(list.begin(), list.end());
        list.resize(std::min(list.size(), tried));
    }
    const auto move = [&](int vertex, int to) {
        weights.measure(graph, labels, vertex);
        return weights.price(std::exchange(labels[vertex], to), to);
    };
    bool found = false;
    for (const auto &[pair, there] : offers) {
        const auto [a, b] = pair;
        const auto back = offers.find({b, a});
        if (a > b || back == offers.end())
            continue;
        for (const auto &[first_price, first] : there) {
            for (const auto &[second_price, second] : back->second) {
                if (first_price + second_price >= 0 || labels[first] != a || labels[second] != b)
                    continue;
                const double price = move(first, b);
                if (price + move(second, a) < -1e-9 * std::abs(price))
                    found = true;
                else
                    std::swap(labels[first], labels[second]);
            }
        }
    }
    return found;
}

} // namespace

double cut_of(const Graph &graph, const Parts &parts, const Labels &labels) {
    double cut = 0;
    for (int vertex = 0; vertex < graph.size(); vertex++)
        for (const auto &edge : graph.edges(vertex))
            cut += edge.weight * parts.distance(labels[vertex], labels[edge.to]);
    return cut / 2;
}

void balance(const Graph &graph, const Parts &parts, Labels &labels) {
    Balancer(graph, parts, labels).run();
}

void swap_while_better(const Graph &graph, const Parts &parts, Labels &labels) {
    for (int sweep = 0; sweep < 3 && swap_pairs(graph, parts, labels); sweep++)
        continue;
}

Labels grow_parts(const Graph &graph, const Parts &parts, Random &random) {
    Labels labels(graph.size(), -1);
    std::vector<double> weights(graph.size());
    auto seeds = sequence(graph.size());
    random.shuffle(seeds);
    for (int part = 0; part < parts.count(); part++) {
        std::priority_queue<std::pair<double, int>> queue;
        for (int size = 0; size < parts.sizes[part];) {
            if (queue.empty()) {
                queue.emplace(0, seeds.back());
                seeds.pop_back();
            }
            const int vertex = queue.top().second;
            queue.pop();
            if (labels[vertex] >= 0)
                continue;
            labels[vertex] = part;
            size++;
            for (const auto &edge : graph.edges(vertex))
                if (labels[edge.to] < 0)
                    queue.emplace(weights[edge.to] += edge.weight, edge.to);
        }
        for (; !queue.empty(); queue.pop())
            weights[queue.top().second] = 0;
    }
    return labels;
}

} // namespace radixrank
