#include "core/mapping/quotas.hpp"

#include "core/base/text.hpp"
#include "core/order/level_index.hpp"

#include <cmath>
#include <numeric>
#include <tuple>

namespace radixrank {
namespace {

constexpr double load_rounding = 1e-9;

// These bound the search for one swap among very many nodes, or very large ones.
constexpr std::size_t most_strangers = 256; // nodes, beyond those that the crowded one talks to
constexpr std::size_t most_leavers = 32;
constexpr int most_comers = 512;

class QuotaRepair {
public:
    QuotaRepair(const Graph &graph, const Layout &layout, const Distances &distances,
                const std::vector<Quota> &quotas, const Map &map)
        : graph_(graph), distances_(distances), quotas_(quotas), level_index_(layout),
          starts_(layout.node_starts()), ranks_(map.ranks_by_slot()),
          codes_(level_index_.codes_of(map.slots_by_rank())), nodes_(nodes_by_rank(layout, map)) {
        for (const Quota &quota : quotas)
            loads_.push_back(loads_by_node(quota, layout, map));
    }

    Map run() {
        for (current_ = 0; current_ < count_of(quotas_); current_++)
            meet_current();
        return Map(ranks_);
    }

private:
    // The rank in slot `from` is the heavier under the current quota.
    struct Swap {
        int from = -1;
        int to = -1;
        double price = HUGE_VAL; // the rise in cost for each unit of excess removed
    };

    int node_count() const { return count_of(starts_) - 1; }
    double excess_on(int node) const {
        return quotas_[current_].excess_on(node, loads_[current_][node]);
    }

    void meet_current() {
        double excess = 1;
        for (int node = 0; node < node_count(); node++)
            excess += excess_on(node);
        // About 1e8 edges are visited in all.
        const double work_for_a_node = graph_.sweep_work() / node_count();
        const int breadth = static_cast<int>(std::clamp(3e7 / excess / work_for_a_node, 1.0, 64.0));
        // Ranks of nearly equal weights could go on trading ever smaller gains.
        std::size_t swaps_left = 2 * ranks_.size();
        bool changed = true;
        for (int pass = 0; pass < 4 && std::exchange(changed, false); pass++) {
            for (int node = 0; node < node_count(); node++) {
                for (; swaps_left > 0 && excess_on(node) > 0 && relieve(node, breadth);
                     swaps_left--)
                    changed = true;
            }
        }
    }

    // Makes the cheapest swap with one of `breadth` other nodes. False if it found none.
    bool relieve(int node, int breadth) {
        const bool gives = loads_[current_][node] > quotas_[current_].most[node];
        Swap best;
        for (const int other : partners_of(node, gives, breadth + 16)) {
            const Swap swap = gives ? cheapest_swap(node, other) : cheapest_swap(other, node);
            if (swap.price < best.price)
                best = swap;
            if (--breadth <= 0 && best.from >= 0)
                break;
        }
        if (best.from >= 0)
            apply(best);
        return best.from >= 0;
    }

    // The nodes that could trade with `node`: first those that the trade suits best, and among
    // these, those that it talks to most.
    std::vector<int> partners_of(int node, bool gives, int wanted) const {
        std::vector<double> ties(node_count());
        for (int slot = starts_[node]; slot < starts_[node + 1]; slot++)
            for (const auto &edge : graph_.edges(ranks_[slot]))
                ties[nodes_[edge.to]] += edge.weight;
        const Quota &quota = quotas_[current_];
        std::vector<std::tuple<float, double, int, int>> keys;
        for (int step = 1; step < node_count(); step++) {
            const int other = node + step - (node + step < node_count() ? 0 : node_count());
            if (keys.size() >= most_strangers && ties[other] == 0)
                continue;
            const double load = loads_[current_][other];
            if (gives ? load >= quota.most[other] : load <= quota.least[other])
                continue;
            const double harm = quota.excess_on(other, load + (gives ? 1 : -1)) - excess_on(other);
            keys.emplace_back(harm, -ties[other], std::abs(other - node), other);
        }
        wanted = std::min(wanted, count_of(keys));
        std::partial_sort(keys.begin(), keys.begin() + wanted, keys.end());
        std::vector<int> partners(wanted);
        for (int i = 0; i < wanted; i++)
            partners[i] = std::get<3>(keys[i]);
        return partners;
    }

    // Tries the weighted ranks that lose least by leaving `giver`, each with `taker`'s.
    Swap cheapest_swap(int giver, int taker) const {
        const auto &weights = quotas_[current_].weights;
        std::vector<std::pair<double, int>> leavers;
        for (int slot = starts_[giver]; slot < starts_[giver + 1]; slot++)
            if (ranks_[slot] != 0 && weights[ranks_[slot]] > 0)
                leavers.emplace_back(move_price(ranks_[slot], ranks_[starts_[taker]]), slot);
        std::sort(leavers.begin(), leavers.end());
        leavers.resize(std::min(leavers.size(), most_leavers));
        Swap best;
        int leavers_left = 2;
        for (const auto &[estimate, from] : leavers) {
            const int leaver = ranks_[from];
            int comers_left = most_comers;
            for (int to = starts_[taker]; to < starts_[taker + 1] && comers_left > 0; to++) {
                const int comer = ranks_[to];
                const double relief = comer == 0 ? 0 : relief_of(leaver, comer);
                if (relief <= load_rounding)
                    continue;
                comers_left--;
                const double rise = move_price(leaver, comer) + move_price(comer, leaver);
                if (rise / relief < best.price)
                    best = {.from = from, .to = to, .price = rise / relief};
            }
            if (best.from >= 0 && --leavers_left == 0)
                break;
        }
        return best;
    }

    // What `rank`'s edges cost more from `other`'s slot. An edge between the two keeps its length.
    double move_price(int rank, int other) const {
        double price = 0;
        for (const auto &edge : graph_.edges(rank))
            if (edge.to != other)
                price +=
                    edge.weight * (distances_[level_index_.level(codes_[other], codes_[edge.to])] -
                                   distances_[level_index_.level(codes_[rank], codes_[edge.to])]);
        return price;
    }

    // By how much a swap lowers the current quota's excess; 0 if it raises an earlier one's.
    double relief_of(int a, int b) const {
        const auto rise = [&](int index) {
            const Quota &quota = quotas_[index];
            const auto rise_on = [&](int node, double change) {
                const double load = loads_[index][node];
                return quota.excess_on(node, load + change) - quota.excess_on(node, load);
            };
            const double moved = quota.weights[a] - quota.weights[b];
            return moved == 0 ? 0 : rise_on(nodes_[a], -moved) + rise_on(nodes_[b], moved);
        };
        const double relief = -rise(current_);
        for (int earlier = 0; relief > 0 && earlier < current_; earlier++)
            if (rise(earlier) > load_rounding)
                return 0;
        return relief;
    }

    void apply(const Swap &swap) {
        const int a = ranks_[swap.from];
        const int b = ranks_[swap.to];
        for (int index = 0; index < count_of(quotas_); index++) {
            const double moved = quotas_[index].weights[a] - quotas_[index].weights[b];
            loads_[index][nodes_[a]] -= moved;
            loads_[index][nodes_[b]] += moved;
        }
        std::swap(ranks_[swap.from], ranks_[swap.to]);
        std::swap(codes_[a], codes_[b]);
        std::swap(nodes_[a], nodes_[b]);
    }

    const Graph &graph_;
    const Distances &distances_;
    const std::vector<Quota> &quotas_;
    LevelIndex level_index_;
    std::vector<int> starts_;                // by node
    std::vector<int> ranks_;                 // by slot
    std::vector<LevelIndex::Code> codes_;    // by rank
    std::vector<int> nodes_;                 // by rank
    std::vector<std::vector<double>> loads_; // by quota and node
    int current_ = 0;                        // the quota being met
};

} // namespace

Quota Quota::even(const std::vector<int> &ranks, const Layout &layout) {
    Quota quota;
    quota.weights.resize(layout.size());
    for (const int rank : ranks)
        quota.weights[rank] = 1;
    const auto starts = layout.node_starts();
    std::vector<double> room;
    for (std::size_t node = 1; node < starts.size(); node++)
        room.push_back(starts[node] - starts[node - 1]);
    room[0] -= 1 - quota.weights[0];

    // What does not fit on the small nodes is shared among the others.
    auto ascending = room;
    std::sort(ascending.begin(), ascending.end());
    double left = std::accumulate(quota.weights.begin(), quota.weights.end(), 0.0);
    double share = 0;
    for (int node = 0; node < count_of(ascending); node++) {
        share = left / (count_of(ascending) - node);
        if (ascending[node] >= share)
            break;
        left -= ascending[node];
    }
    for (const double slots : room) {
        quota.least.push_back(std::min(slots, std::floor(share)));
        quota.most.push_back(std::min(slots, std::ceil(share)));
    }
    return quota;
}

double Quota::excess_on(int node, double load) const {
    const double excess = std::max(load - most[node], least[node] - load);
    return excess > load_rounding ? excess : 0;
}

std::vector<double> loads_by_node(const Quota &quota, const Layout &layout, const Map &map) {
    const auto starts = layout.node_starts();
    std::vector<double> loads(starts.size() - 1);
    for (int node = 0; node < count_of(loads); node++)
        for (int slot = starts[node]; slot < starts[node + 1]; slot++)
            loads[node] += quota.weights[map.ranks_by_slot()[slot]];
    return loads;
}

double highest_load(const Quota &quota, const Layout &layout, const Map &map) {
    const auto loads = loads_by_node(quota, layout, map);
    return *std::max_element(loads.begin(), loads.end());
}

bool meets(const Quota &quota, const Layout &layout, const Map &map) {
    const auto loads = loads_by_node(quota, layout, map);
    for (int node = 0; node < count_of(loads); node++)
        if (quota.excess_on(node, loads[node]) > 0)
            return false;
    return true;
}

Map with_quotas_met(const Graph &graph, const Layout &layout, const Distances &distances,
                    const std::vector<Quota> &quotas, const Map &map) {
    return QuotaRepair(graph, layout, distances, quotas, map).run();
}

} // namespace radixrank
