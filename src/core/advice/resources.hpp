// The links and memories that ranks share, and what traffic puts on each.
#pragma once

#include "core/advice/costs.hpp"
#include "core/base/text.hpp"
#include "core/order/level_index.hpp"
#include "core/recording/workload.hpp"

namespace radixrank {

// A member is a switch, node, socket and so on, or at level -1 the whole machine. Each has three
// resources: its link outwards, its link inwards, and its memory. Those that it lacks cost nothing.
// The add_ functions call add(resource, bytes).
class Resources {
public:
    // Of a phase's time, the share that goes by the mean load, and not by the busiest resource.
    // So traffic is kept near even where it is not the bottleneck.
    static constexpr double mean_share = 0.1;

    Resources(const Layout &layout, const LevelCosts &costs);

    int count() const { return 3 * member_count(); }
    int member_count() const { return static_cast<int>(levels_.size()); }
    int node_level() const { return node_level_; }
    int memory_level() const { return memory_level_; }
    int deepest_level() const { return deepest_level_; } // that has resources

    // The members of a level have consecutive numbers, in the order of their slots.
    int member(int slot, int level) const {
        return members_[static_cast<std::size_t>(slot) * width_ + level + 1];
    }
    int first_slot(int member) const { return first_slots_[member]; }
    int slots_in(int member) const { return slot_counts_[member]; }

    int level_of(int resource) const { return levels_[resource / 3]; }
    static bool is_memory(int resource) { return resource % 3 == memory; }

    // Seconds for a byte: on the resource, and in the mean over all of its kind.
    double price(int resource) const { return prices_[resource]; }
    double mean_price(int resource) const { return mean_prices_[resource]; }

    const LevelIndex &level_index() const { return level_index_; }

    // The outermost level at which two slots part, and a message's seconds there.
    int level_between(int slot, int other) const {
        return level_index_.level(level_index_.code(slot), level_index_.code(other));
    }
    double message_price(int level) const { return message_prices_[level]; }

    // What a slot sends to and receives from slots that part from it at `level`. The other ends are
    // added by calls of their own. Between nodes, only the links of nodes and switches are taken.
    template <class Add>
    void add_end(int slot, int level, double sent, double received, Add add) const {
        const int innermost = level <= node_level_ ? node_level_ : deepest_level_;
        for (int crossed = level; crossed <= innermost; crossed++) {
            add(3 * member(slot, crossed) + outwards, sent);
            add(3 * member(slot, crossed) + inwards, received);
        }
        add(3 * member(slot, memory_level_) + memory,
            sent + (level <= memory_level_ ? received : 0));
    }

    // The part of a group's traffic that one member bears, with `inside` of the group's ranks in it
    // and `on_node` on its node. Returns its part of the seconds for the group's messages.
    template <class Add>
    double add_group_part(const GroupTraffic &group, int member, int inside, int on_node,
                          Add add) const {
        const int level = levels_[member];
        const int size = static_cast<int>(group.members.size());
        const bool all_pairs = group.shape == GroupTraffic::Shape::all_pairs;
        const auto leaving = [&](int among) {
            return all_pairs                      ? static_cast<double>(inside) * (among - inside)
                   : inside > 0 && inside < among ? 1.0
                                                  : 0.0;
        };
        const double on_link = group.bytes * leaving(level <= node_level_ ? size : on_node);
        add(3 * member + outwards, on_link);
        add(3 * member + inwards, on_link);
        const double sent = all_pairs ? inside * (size - 1.0) : inside;
        if (level == memory_level_)
            add(3 * member + memory, group.bytes * (sent + leaving(size)));
        // All messages cost the innermost price, and each level that they leave adds its step.
        if (level < 0)
            return group.messages * sent * message_prices_[deepest_level_ + 1];
        return group.messages * leaving(size) *
               (message_prices_[level] - message_prices_[level + 1]);
    }

    // All of a group's traffic. Returns the seconds for its messages, added up over the senders.
    // Sorted by slot, the group's ranks in one member are consecutive, so no pair is visited.
    template <class Add>
    double add_group(const GroupTraffic &group, const std::vector<int> &slots_by_rank,
                     Add add) const {
        std::vector<int> taken;
        taken.reserve(group.members.size());
        for (const int rank : group.members)
            taken.push_back(slots_by_rank[rank]);
        std::sort(taken.begin(), taken.end());
        std::vector<int> on_node(taken.size());
        double message_seconds = 0;
        for (int level = -1; level <= deepest_level_; level++) {
            for (int first = 0, end = 0; first < count_of(taken); first = end) {
                const int holder = member(taken[first], level);
                while (end < count_of(taken) && taken[end] < first_slot(holder) + slots_in(holder))
                    end++;
                if (level == node_level_)
                    std::fill(on_node.begin() + first, on_node.begin() + end, end - first);
                message_seconds += add_group_part(group, holder, end - first, on_node[first], add);
            }
        }
        return message_seconds;
    }

private:
    enum Kind { outwards, inwards, memory };

    LevelIndex level_index_;
    int node_level_;
    int memory_level_;
    int deepest_level_;
    std::size_t width_;
    std::vector<int> members_; // by slot and level
    std::vector<int> levels_;  // these three by member
    std::vector<int> first_slots_;
    std::vector<int> slot_counts_;
    std::vector<double> prices_;
    std::vector<double> mean_prices_;
    std::vector<double> message_prices_;
};

// How many ranks send in the phase, and so share the time for its messages. At least 1.
int senders_in(const TrafficPhase &phase);

} // namespace radixrank
