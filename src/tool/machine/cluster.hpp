// A job's machine as a user describes it: a hierarchy, a node's topology, or both.
#pragma once

#include "core/network/network.hpp"
#include "core/order/map.hpp"
#include "core/topology/node_slots.hpp"

namespace radixrank {

struct Description {
    std::optional<Hierarchy> hierarchy; // of the slots; its first level is the node unless named
    std::optional<NodeTopology> machine;
    std::optional<int> nodes;
    CoreRequest core_request;
};

class Cluster {
public:
    explicit Cluster(const Description &description);

    // Puts the switches that divide the nodes above them, as levels. Nodes then sort by switch.
    void add_switches(const SwitchTiers &switches);

    const std::vector<Level> &levels() const { return levels_; }
    int nodes() const { return nodes_; }
    int slots_per_node() const { return slots_per_node_; }
    int size() const { return nodes_ * slots_per_node_; }
    bool regular() const { return !uneven_node_ && (!network_ || network_->regular()); }

    // The nodes in the order of their slots, by their places in the host list.
    std::vector<int> node_order() const { return network_ ? node_order_ : sequence(nodes_); }

    // These take memory by the slot, and throw past most_slots.
    Layout layout() const;
    Map block_launch() const;
    std::vector<SlotCores> slot_cores_of_a_node() const;

private:
    std::vector<Level> levels_;
    int nodes_ = 1;
    int slots_per_node_ = 1;
    int cores_per_rank_ = 1;
    std::vector<SlotCores> slot_cores_;           // empty without a topology
    std::optional<Layout> uneven_node_; // set if the node is irregular
    std::optional<Layout> network_;     // of the nodes, if switches divide them
    std::vector<int> node_order_;
};

} // namespace radixrank
