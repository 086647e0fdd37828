#include "core/mapping/ptram.hpp"

#include "core/base/bytes.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/mapping/graph.hpp"

#include <map>

namespace radixrank {
namespace {

class Search {
public:
    Search(const NodeProblem &problem, const WorkerGroup &workers, const Congestion &reference)
        : problem_(problem), workers_(workers), reference_(reference),
          size_(problem.routes.nodes()), flows_(size_), loads_(problem.routes), nodes_(size_, -1),
          groups_(size_, -1) {
        for (const Flow &flow : problem.traffic.flows) {
            flows_[flow.from].push_back(flow);
            flows_[flow.to].push_back(flow);
        }
    }

    void keep_places() {
        for (int group = 0; group < size_; group++) {
            propose(group, group);
            nodes_[group] = groups_[group] = group;
        }
        value_ = loads_.commit().hybrid(reference_);
    }

    // Algorithm 3.1: the group most tied to those placed goes to the node where it does least harm.
    void place_greedily() {
        std::vector<double> to_placed(size_);
        std::vector<double> to_others(size_);
        for (int group = 0; group < size_; group++)
            for (const Flow &flow : flows_[group])
                to_others[group] += flow.bytes;
        for (int placed = 0, group = 0; placed < size_; placed++) {
            const auto delta = [&](int g) { return to_placed[g] + to_others[g] / (placed + 1); };
            for (int other = 0; placed > 0 && other < size_; other++)
                if (nodes_[other] < 0 && (nodes_[group] >= 0 || delta(other) > delta(group)))
                    group = other;
            const int node =
                workers_
                    .lowest(size_,
                            [&](int candidate) {
                                if (groups_[candidate] >= 0 ||
                                    problem_.shapes[candidate] != problem_.shapes[group])
                                    return HUGE_VAL;
                                propose(group, candidate);
                                return loads_.discard().hybrid(reference_);
                            })
                    .index;
            propose(group, node);
            value_ = loads_.commit().hybrid(reference_);
            nodes_[group] = node;
            groups_[node] = group;
            for (const Flow &flow : flows_[group]) {
                to_placed[flow.from + flow.to - group] += flow.bytes;
                to_others[flow.from + flow.to - group] -= flow.bytes;
            }
        }
    }

    // Algorithm 3.2 swaps only the groups that use the busiest link, for the maximum alone. That
    // stalls when links tie, so each group takes its turn and the whole metric judges.
    void refine() {
        const double walks = 8.0 * static_cast<double>(problem_.traffic.flows.size()) + size_;
        const int partners = static_cast<int>(std::min(problem_.work / walks / 8 + 2, 1.0 * size_));
        Random random(1);
        auto order = sequence(size_);
        bool improved = true;
        const auto passes = static_cast<long>(std::ceil(problem_.work / (walks * partners)));
        for (long pass = 0; pass < passes && (improved || partners < size_); pass++) {
            improved = false;
            random.shuffle(order);
            for (int group = 1; group < size_; group++) {
                const int offset = random.below(size_);
                const auto partner = [&](int i) { return order[(i + offset) % size_]; };
                const Choice best = workers_.lowest(partners, [&](int i) {
                    const int other = partner(i);
                    if (other == 0 || problem_.shapes[other] != problem_.shapes[group])
                        return HUGE_VAL;
                    propose_swap(group, other);
                    return loads_.discard().hybrid(reference_);
                });
                if (best.value < value_ - 1e-9) {
                    propose_swap(group, partner(best.index));
                    value_ = loads_.commit().hybrid(reference_);
                    std::swap(nodes_[group], nodes_[partner(best.index)]);
                    improved = true;
                }
            }
            if (walks * partners < 1e4 && !improved)
                break;
        }
    }

    double value() const { return value_; }
    const std::vector<int> &nodes() const { return nodes_; }

private:
    void propose(int group, int node) {
        for (const Flow &flow : flows_[group]) {
            const int from = flow.from == group ? node : nodes_[flow.from];
            const int to = flow.to == group ? node : nodes_[flow.to];
            if (from >= 0 && to >= 0)
                loads_.change(from, to, flow.bytes);
        }
    }

    void propose_swap(int a, int b) {
        const auto after = [&](int group) {
            return nodes_[group == a ? b : group == b ? a : group];
        };
        for (const int group : {a, b}) {
            for (const Flow &flow : flows_[group]) {
                if (group == b && (flow.from == a || flow.to == a))
                    continue;
                loads_.change(nodes_[flow.from], nodes_[flow.to], -flow.bytes);
                loads_.change(after(flow.from), after(flow.to), flow.bytes);
            }
        }
    }

    const NodeProblem &problem_;
    const WorkerGroup &workers_;
    Congestion reference_;
    int size_;
    std::vector<std::vector<Flow>> flows_; // by group, out and in
    LinkLoads loads_;
    std::vector<int> nodes_;  // by group
    std::vector<int> groups_; // by node, while placing
    double value_ = 0;
};

} // namespace

Traffic between_nodes(const Traffic &traffic, const Layout &layout, const Map &map) {
    const auto nodes = nodes_by_rank(layout, map);
    Traffic result{count_of(layout.node_starts()) - 1, {}};
    result.estimated = traffic.estimated;
    // Dense traffic is added up as it comes, since a copy of it might not fit in memory.
    const std::size_t count = result.ranks;
    std::vector<int> places(count * count <= traffic.flows.size() ? count * count : 0, -1);
    for (const Flow &flow : traffic.flows) {
        const int from = nodes[flow.from];
        const int to = nodes[flow.to];
        if (from == to || flow.bytes <= 0)
            continue;
        int unlisted = -1;
        int &place = places.empty() ? unlisted : places[from * count + to];
        if (place < 0) {
            place = count_of(result.flows);
            result.flows.push_back({.from = from, .to = to});
        }
        result.flows[place].bytes += flow.bytes;
        result.flows[place].messages += flow.messages;
    }
    result.merge();
    return result;
}

NodeProblem NodeProblem::of(const Routes &routes, const Traffic &traffic, const Layout &layout,
                            const Map &map, double work) {
    NodeProblem problem{
        .routes = routes, .traffic = between_nodes(traffic, layout, map), .work = work};
    const auto starts = layout.node_starts();
    const auto breaks = layout.breaks();
    std::map<std::vector<int>, int> shapes;
    for (int node = 0; node + 1 < count_of(starts); node++) {
        const std::vector<int> shape(breaks.begin() + starts[node] + 1,
                                     breaks.begin() + starts[node + 1]);
        problem.shapes.push_back(shapes.try_emplace(shape, count_of(shapes)).first->second);
    }
    return problem;
}

NodeProblem NodeProblem::deserialize(const std::string &bytes) {
    NodeProblem p;
    from_bytes(bytes, p.routes.uplinks, p.routes.heads, p.routes.slownesses, p.routes.next,
               p.traffic.ranks, p.traffic.flows, p.shapes, p.work);
    return p;
}

std::string NodeProblem::serialize() const {
    return to_bytes(routes.uplinks, routes.heads, routes.slownesses, routes.next, traffic.ranks,
                    traffic.flows, shapes, work);
}

std::vector<int> place_groups(const NodeProblem &problem, const WorkerGroup &workers) {
    const Congestion reference = congestion_of(problem.routes, problem.traffic);
    Search kept(problem, workers, reference);
    kept.keep_places();
    kept.refine();
    // The greedy pass tries every free node for every group.
    if (static_cast<double>(problem.traffic.flows.size()) * problem.routes.nodes() / 2 >
        4 * problem.work)
        return kept.nodes();
    Search greedy(problem, workers, reference);
    greedy.place_greedily();
    greedy.refine();
    return greedy.value() < kept.value() ? greedy.nodes() : kept.nodes();
}

Map with_groups_on(const Layout &layout, const Map &map, const std::vector<int> &nodes) {
    const auto starts = layout.node_starts();
    const auto &before = map.ranks_by_slot();
    std::vector<int> ranks(before.size());
    for (int group = 0; group < count_of(nodes); group++)
        std::copy(before.begin() + starts[group], before.begin() + starts[group + 1],
                  ranks.begin() + starts[nodes[group]]);
    return Map(ranks);
}

} // namespace radixrank
