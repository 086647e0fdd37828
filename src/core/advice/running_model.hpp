// The model's time for a map that changes by swaps, each at the cost of its two ranks' traffic.
#pragma once

#include "core/advice/resources.hpp"
#include "core/base/random.hpp"
#include "core/mapping/quotas.hpp"

namespace radixrank {

// Most swaps leave the busiest resource as it is, and would show no change. So a phase here lasts
// as long as the p-norm of its resources' times, which nears the maximum as p grows.
// A collective that needs consecutive ranks on each node is taken never to have them.
// It keeps references to its arguments.
class RunningModel {
public:
    // Whether its tables are small enough.
    static bool suits(const Workload &workload, const Resources &resources);

    RunningModel(const Workload &workload, const Resources &resources,
                 const std::vector<Quota> &quotas);

    // Starts afresh, with p = 2 ^ squarings.
    void reset(const Map &map, int squarings);

    Map map() const { return Map(ranks_); }
    int size() const { return static_cast<int>(ranks_.size()); }
    int slot_of(int rank) const { return slots_[rank]; }
    int rank_in_slot(int slot) const { return ranks_[slot]; }
    double seconds() const { return seconds_; }

    // Of the swaps so far, in updates of a resource.
    double work() const { return work_; }

    // One that it talks to, or itself if there is none.
    int random_peer(int rank, Random &random) const;

    // Swaps two ranks if that breaks no quota and adds less than `allowed` seconds.
    bool swap_if_within(int a, int b, double allowed);

    // What their swap would add.
    double rise_for(int a, int b);

private:
    struct PeerTraffic {
        int peer;
        int phase;
        int group; // if not -1, the traffic flows only while that group has no leaders
        float sent;
        float received;
        float messages; // for each sender of the phase
    };
    struct Group {
        const GroupTraffic *traffic;
        int phase;
        double share;                  // of its messages' time, for each sender of the phase
        std::vector<int> taken = {};   // its slots, ascending
        std::vector<int> leaders = {}; // of a by_node group

        bool is_flat() const { return traffic->leaders && leaders.empty(); }
    };
    struct PhaseState {
        double unit = 0;   // seconds that count as 1 in the powers
        double powers = 0; // their sum over the resources
        double tried_powers = 0;
    };

    void add_group(const GroupTraffic &traffic, int phase, double share);
    void add_peers(std::vector<Flow> flows, int phase, int group, double share);
    void change(int phase, int resource, double bytes);
    void change_peers(int rank, int slot, int skipped_peer, double sign);
    void change_group_part(int group, int member, int node, double sign);
    void change_group_around(int group, int slot, int other_slot, double sign);
    void change_rank_parts(int group, int node, double sign);
    void change_all_parts(int group, double sign);
    void change_flows(int group, double sign);
    std::vector<int> leaders_of(int group);
    void follow_leaders(int group);
    void count_move(int group, int from, int to);
    template <class Visit>
    void each_moved_group(int a, int b, Visit visit);
    bool keeps_quotas(int a, int b) const;
    double tried_seconds();
    double try_swap(int a, int b);
    void keep_swap(int a, int b, double seconds);
    void undo_swap(int a, int b);
    void clear_changes(bool keep);
    int node_of(int slot) const;
    double power_of(double value) const;

    const Workload &workload_;
    const Resources &resources_;
    const std::vector<Quota> &quotas_;
    std::vector<std::vector<PeerTraffic>> peers_; // by rank
    std::vector<Group> groups_;
    std::vector<std::vector<int>> groups_of_; // by rank, ascending
    std::vector<std::vector<int>> rooted_at_; // by rank: by_node groups

    int squarings_ = 0;
    std::vector<int> ranks_;
    std::vector<int> slots_;
    std::vector<int> counts_; // of each group's ranks in each member
    std::vector<std::vector<double>> quota_loads_;
    std::vector<PhaseState> phases_;
    std::vector<double> loads_; // by phase and resource
    double linear_seconds_ = 0; // for the mean loads and the messages
    double seconds_ = 0;
    double work_ = 0;

    // Of the swap that is being tried.
    std::vector<double> changes_;
    std::vector<char> is_changed_;
    std::vector<std::pair<int, int>> changed_;                     // phases and resources
    std::vector<std::pair<int, std::vector<int>>> former_leaders_; // with their groups
    double linear_change_ = 0;
};

} // namespace radixrank
