// The traffic that a collective makes under the recorded MPI.
#pragma once

#include "core/recording/collective_steps.hpp"
#include "core/recording/workload.hpp"

namespace radixrank {

// Adds that of all calls in `use` to the phase, unmerged, and returns about its bytes. A collective
// whose blocks are recorded by pair adds nothing.
double add_collective_traffic(const Communicator &communicator, const CollectiveUse &use,
                              const std::optional<RecordedJob> &job, TrafficPhase &phase);

// The part of a by_node group's traffic that depends on the map. It works its flows out when they
// are first asked for, so two threads may not share it.
class LeaderTraffic {
public:
    LeaderTraffic(const CollectiveRules &rules, std::vector<int> members,
                  std::vector<NodeAwareCalls> calls);

    int root() const { return members_[root_]; } // of most bytes
    NodeRule::Needs needs() const { return calls_.front().rule->needs; }

    // The group's first slot on each of its nodes, starting with the root's node. There are none if
    // the MPI ignores the nodes under this map. `taken` has the group's slots, ascending.
    std::vector<int> leaders(const std::vector<int> &taken, const std::vector<int> &slots_by_rank,
                             const std::vector<int> &node_starts) const;

    // Between places in a list of so many leaders. Valid until the next call.
    const std::vector<Flow> &flows_among(int leaders) const;

    // Between ranks: all of the group's traffic, if it has no leaders.
    const std::vector<Flow> &flat_flows() const;

    // visit(from_slot, to_slot, flow) for whichever of the two holds.
    template <class Visit>
    void each_flow(const std::vector<int> &leaders, const std::vector<int> &slots_by_rank,
                   Visit visit) const {
        const std::vector<int> &slots = leaders.empty() ? slots_by_rank : leaders;
        for (const Flow &flow :
             leaders.empty() ? flat_flows() : flows_among(static_cast<int>(leaders.size())))
            visit(slots[flow.from], slots[flow.to], flow);
    }

private:
    const CollectiveRules &rules_;
    std::vector<int> members_;
    std::vector<NodeAwareCalls> calls_;
    int root_ = 0;
    mutable std::map<int, std::vector<Flow>> among_;
    mutable std::vector<Flow> flat_;
};

} // namespace radixrank
