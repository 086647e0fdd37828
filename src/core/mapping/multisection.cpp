#include "core/mapping/multisection.hpp"

#include "core/base/text.hpp"
#include "core/mapping/anneal.hpp"
#include "core/mapping/metis.hpp"

#include <cmath>

namespace radixrank {
namespace {

// Holds the lowest cut that it has been shown.
struct Best {
    void offer(const Graph &graph, const Parts &parts, const Labels &other) {
        if (const double value = cut_of(graph, parts, other); value < cut) {
            cut = value;
            labels = other;
        }
    }

    Labels labels;
    double cut = HUGE_VAL;
};

// Several starts, since annealing seldom changes which parts lie next to which. The less time there
// is to cool, the less heat: a start that melts would not recover.
Labels partition(const Graph &graph, const Parts &parts, double work, Random &random) {
    if (graph.edge_ends() == 0 || parts.count() == 1)
        return grow_parts(graph, parts, random);
    const double sweeps = work / graph.sweep_work();
    const int starts = static_cast<int>(std::clamp(std::sqrt(sweeps / 1000), 1.0, 16.0));
    Best best;
    for (int start = 0; start < starts && best.cut > 0; start++) {
        std::optional<Labels> labels;
        if (graph.size() > 32 && graph.size() >= 4 * parts.count())
            labels = metis_parts(
                graph, parts, start % 3 == 1 ? MetisMethod::k_way : MetisMethod::bisection, random);
        if (!labels)
            labels = grow_parts(graph, parts, random);
        balance(graph, parts, *labels);
        best.offer(graph, parts, *labels);
        const double heat = std::clamp(0.07 * std::log(sweeps / starts / 20), 0.05, 0.35);
        anneal(graph, parts, *labels, work / starts, heat, random);
        best.offer(graph, parts, *labels);
    }
    return best.labels;
}

std::vector<std::vector<int>> members_of(const Labels &labels, int parts) {
    std::vector<std::vector<int>> members(parts);
    for (int vertex = 0; vertex < count_of(labels); vertex++)
        members[labels[vertex]].push_back(vertex);
    return members;
}

// Consecutive slots that first differ at `level` or further in.
struct Span {
    int first;
    int end;
    int level;
};

class Multisection {
public:
    Multisection(const Layout &layout, const Distances &distances, double work, std::uint64_t seed)
        : layout_(layout), distances_(distances), work_(work), random_(seed),
          ranks_(layout.size()) {}

    Map run(const Graph &graph) {
        const Span all = narrowed({0, layout_.size(), 0});
        top_ = all.level;
        place(graph, sequence(graph.size()), all, {});
        return Map(ranks_);
    }

private:
    // Passes over levels that do not divide it.
    Span narrowed(Span span) const {
        span.level = std::min(layout_.shared_levels(span.first, span.end - 1), layout_.depth() - 1);
        return span;
    }

    std::vector<Span> children_of(Span span) const {
        std::vector<Span> children;
        const auto &digits = layout_.digits(span.level);
        for (int first = span.first, end = first; first < span.end; first = end) {
            while (end < span.end && digits[end] == digits[first])
                end++;
            children.push_back(narrowed({first, end, 0}));
        }
        return children;
    }

    static Parts parts_of(const std::vector<Span> &spans) {
        Parts parts;
        for (const Span &span : spans)
            parts.sizes.push_back(span.end - span.first);
        return parts;
    }

    // What an edge saves by not being cut at a level.
    double gain_at(int level) const {
        return level + 1 < layout_.depth() ? distances_[level] - distances_[level + 1] : 0;
    }

    // The work is shared out by size, and among levels by what is at stake.
    double work_for(const Graph &graph, int level) const {
        const double at_stake = distances_[top_] - distances_.back();
        const double share = at_stake > 0 ? std::clamp(gain_at(level) / at_stake, 0.0, 1.0) : 0;
        return work_ * share * graph.size() / layout_.size();
    }

    // Cuts each child, and then anneals both levels together: the best cut at one level alone may
    // leave parts that are hard to cut further. Returns each vertex's place among its child's.
    Labels cut_children(const Graph &graph, Span span, const std::vector<Span> &children,
                        Labels &labels) {
        Parts joint;
        Labels inner(graph.size());
        std::vector<int> firsts;
        std::vector<int> scratch(graph.size(), -1);
        const auto members = members_of(labels, count_of(children));
        int next_level = layout_.depth() - 1;
        for (int child = 0; child < count_of(children); child++) {
            Parts parts = parts_of(children_of(children[child]));
            if (parts.count() == count_of(members[child]))
                parts.sizes = {parts.count()};
            else
                next_level = std::min(next_level, children[child].level);
            const Graph part = graph.induced(members[child], scratch);
            const Labels cut =
                partition(part, parts, 0.3 * work_for(part, children[child].level), random_);
            firsts.push_back(joint.count());
            for (int i = 0; i < part.size(); i++)
                inner[members[child][i]] = firsts.back() + cut[i];
            joint.sizes.insert(joint.sizes.end(), parts.sizes.begin(), parts.sizes.end());
            joint.parents.resize(joint.count(), child);
        }
        if (gain_at(next_level) > 0 && graph.edge_ends() > 0) {
            const double far =
                (distances_[span.level] - distances_[next_level + 1]) / gain_at(next_level);
            joint.far = static_cast<float>(std::clamp(far, 1.0, 1e6));
            const double work = work_for(graph, next_level);
            const double heat =
                std::clamp(0.06 * std::log(work / graph.sweep_work() / 50 + 1), 0.05, 0.3);
            Best best;
            best.offer(graph, joint, inner);
            anneal(graph, joint, inner, work, heat, random_);
            best.offer(graph, joint, inner);
            inner = best.labels;
        }
        for (int vertex = 0; vertex < graph.size(); vertex++) {
            labels[vertex] = joint.parents[inner[vertex]];
            inner[vertex] -= firsts[labels[vertex]];
        }
        return inner;
    }

    // `labels` is empty, or the cut that the level above has found.
    void place(const Graph &graph, const std::vector<int> &ranks, Span span, Labels labels) {
        const auto children = children_of(span);
        if (children.size() == ranks.size()) {
            std::copy(ranks.begin(), ranks.end(), ranks_.begin() + span.first);
            return;
        }
        if (labels.empty())
            labels =
                partition(graph, parts_of(children), 0.7 * work_for(graph, span.level), random_);
        const Labels inner = cut_children(graph, span, children, labels);
        std::vector<int> scratch(graph.size(), -1);
        const auto members = members_of(labels, count_of(children));
        for (int child = 0; child < count_of(children); child++) {
            std::vector<int> child_ranks;
            Labels child_labels;
            for (const int vertex : members[child]) {
                child_ranks.push_back(ranks[vertex]);
                child_labels.push_back(inner[vertex]);
            }
            place(graph.induced(members[child], scratch), child_ranks, children[child],
                  child_labels);
        }
    }

    const Layout &layout_;
    const Distances &distances_;
    double work_;
    Random random_;
    std::vector<int> ranks_; // by slot
    int top_ = 0;
};

} // namespace

Map multisect(const Graph &graph, const Layout &layout, const Distances &distances, double work,
              std::uint64_t seed) {
    return Multisection(layout, distances, work, seed).run(graph);
}

} // namespace radixrank
