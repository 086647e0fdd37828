// The links and memories that ranks share, and what traffic puts on each.
#pragma once

#include "core/advice/costs.hpp"
#include "core/base/text.hpp"
#include "core/order/level_index.hpp"
#include "core/recording/collective_traffic.hpp"

namespace radixrank {

// A member is a switch, node, socket and so on, or at level -1 the whole machine. Each has three
// resources: its link outwards, its link inwards, and its memory. Those that it lacks cost nothing.
// If ranks have a limit, each slot has two more, for what it sends to and receives from other
// nodes. The add_ functions call add(resource, bytes).
class Resources {
public:
    // Of a phase's time, the share that goes by the mean load, and not by the busiest resource.
    // So traffic is kept near even where it is not the bottleneck.
    static constexpr double mean_share = 0.1;

    Resources(const Layout &layout, const LevelCosts &costs);

    int count() const { return static_cast<int>(prices_.size()); }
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

    const std::vector<int> &node_starts() const { return node_starts_; }

    bool limits_ranks() const { return count() > first_of_ranks_; }
    bool is_rank(int resource) const { return resource >= first_of_ranks_; }
    bool is_memory(int resource) const { return !is_rank(resource) && resource % 3 == memory; }
    int first_slot_served(int resource) const {
        return is_rank(resource) ? (resource - first_of_ranks_) / 2 : first_slot(resource / 3);
    }
    int level_of(int resource) const {
        return is_rank(resource) ? node_level_ : levels_[resource / 3];
    }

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
    // added by calls of their own.
    template <class Add>
    void add_end(int slot, int level, double sent, double received, Add add) const {
        add_shared_part(slot, level, sent, received, add);
        if (level <= node_level_)
            add_rank_part(slot, sent, received, add);
    }

    // Of traffic with other nodes.
    template <class Add>
    void add_rank_part(int slot, double sent, double received, Add add) const {
        if (limits_ranks()) {
            add(first_of_ranks_ + 2 * slot + outwards, sent);
            add(first_of_ranks_ + 2 * slot + inwards, received);
        }
    }

    // Between nodes, only the links of nodes and switches are taken.
    template <class Add>
    void add_shared_part(int slot, int level, double sent, double received, Add add) const {
        const int innermost = level <= node_level_ ? node_level_ : deepest_level_;
        for (int crossed = level; crossed <= innermost; crossed++) {
            add(3 * member(slot, crossed) + outwards, sent);
            add(3 * member(slot, crossed) + inwards, received);
        }
        add(3 * member(slot, memory_level_) + memory,
            sent + (level <= memory_level_ ? received : 0));
    }

    // The part of a group's amounts that one member bears, with `inside` of the group's ranks in it
    // and `on_node` on its node. Returns its part of the seconds for the group's messages.
    template <class Add>
    double add_group_part(const GroupTraffic &group, int member, int inside, int on_node,
                          Add add) const {
        const int level = levels_[member];
        const int size = static_cast<int>(group.members.size());
        const bool all_pairs = group.shape == GroupTraffic::Shape::all_pairs;
        const auto leaving = [&](int among) {
            return all_pairs                                 ? 1.0 * inside * (among - inside)
                   : level > node_level_ && inside < on_node ? 1.0
                                                             : 0.0;
        };
        const double on_link = group.bytes * leaving(level <= node_level_ ? size : on_node);
        add(3 * member + outwards, on_link);
        add(3 * member + inwards, on_link);
        const double sent = all_pairs ? inside * (size - 1.0) : inside;
        if (level == memory_level_)
            add(3 * member + memory, group.bytes * (sent + leaving(size)));
        // All messages cost the innermost price, and each level that they leave adds its step.
        const double innermost_price = message_prices_[deepest_level_ + 1];
        if (level < 0)
            return group.messages * sent * innermost_price;
        if (level == node_level_ && !all_pairs) // a leader gets none
            return -group.messages * innermost_price;
        return group.messages * leaving(size) *
               (message_prices_[level] - message_prices_[level + 1]);
    }

    // What a group of all pairs asks of its ranks on one node, whose slots are first to end.
    template <class Slots, class Add>
    void add_rank_parts(const GroupTraffic &group, Slots first, Slots end, Add add) const {
        if (!limits_ranks() || group.shape != GroupTraffic::Shape::all_pairs)
            return;
        const double bytes =
            group.bytes * (count_of(group.members) - static_cast<int>(end - first));
        for (; first != end; ++first)
            add_rank_part(*first, bytes, bytes, add);
    }

    // The flows of a by_node group that has these leaders. Returns the seconds for their messages.
    template <class Add>
    double add_flows(const GroupTraffic &group, const std::vector<int> &leaders,
                     const std::vector<int> &slots_by_rank, Add add) const {
        double message_seconds = 0;
        group.leaders->each_flow(leaders, slots_by_rank, [&](int from, int to, const Flow &flow) {
            const int level = level_between(from, to);
            add_end(from, level, flow.bytes, 0, add);
            add_end(to, level, 0, flow.bytes, add);
            message_seconds += flow.messages * message_prices_[level];
        });
        return message_seconds;
    }

    // All of a group's traffic. Returns the seconds for its messages, added up over the senders.
    // Sorted by slot, the group's ranks in one member are consecutive, so no pair is visited.
    template <class Add>
    double add_group(const GroupTraffic &group, const std::vector<int> &slots_by_rank,
                     Add add) const {
        const std::vector<int> taken = slots_taken_by(group, slots_by_rank);
        double message_seconds = 0;
        if (group.leaders) {
            const auto leaders = group.leaders->leaders(taken, slots_by_rank, node_starts_);
            message_seconds = add_flows(group, leaders, slots_by_rank, add);
            if (leaders.empty())
                return message_seconds;
        }
        std::vector<int> on_node(taken.size());
        for (int level = -1; level <= deepest_level_; level++) {
            for (int first = 0, end = 0; first < count_of(taken); first = end) {
                const int holder = member(taken[first], level);
                while (end < count_of(taken) && taken[end] < first_slot(holder) + slots_in(holder))
                    end++;
                if (level == node_level_) {
                    std::fill(on_node.begin() + first, on_node.begin() + end, end - first);
                    add_rank_parts(group, taken.begin() + first, taken.begin() + end, add);
                }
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
    int first_of_ranks_ = 0; // among the resources
    std::vector<int> node_starts_;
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
