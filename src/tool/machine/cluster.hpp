// A job's machine as a user describes it: a hierarchy, a node's topology, or both.
#pragma once

#include "core/network/routes.hpp"
#include "core/order/placement.hpp"
#include "core/topology/node_slots.hpp"

namespace radixrank {

class Cluster {
public:
    struct Description {
        std::optional<Hierarchy> hierarchy =
            {}; // of the slots; its first level is the node unless named
        std::optional<NodeTopology> topology = {};
        std::optional<int> nodes = {};
        CoreRequest core_request = {};
    };

    explicit Cluster(const Description &description);

    // Leaves each node only these of its slots, which must ascend.
    void keep_slots_of_each_node(const std::vector<int> &slots);

    // Puts the switches that divide the nodes above them, as levels. Nodes then sort by switch.
    void add_switches(const SwitchTiers &switches);

    // Adds the network's switches, and keeps it for routes(). `hosts` has a name for each node.
    void set_network(Network network, std::vector<std::string> hosts);

    // Between the nodes, in the order of their slots; nothing without a network.
    std::optional<Routes> routes(const std::string &tables_path) const;

    const std::optional<NodeTopology> &topology() const { return topology_; }
    const std::vector<std::string> &hosts() const { return hosts_; } // empty without a network
    const std::vector<Level> &levels() const { return levels_; }
    int nodes() const { return nodes_; }
    int slots_per_node() const { return slots_per_node_; }
    int size() const { return nodes_ * slots_per_node_; }
    bool regular() const { return !uneven_node_ && (!switch_layout_ || switch_layout_->regular()); }

    // The nodes in the order of their slots, by their places in the host list.
    std::vector<int> node_order() const { return switch_layout_ ? node_order_ : sequence(nodes_); }

    // These take memory by the slot, and throw past most_slots.
    Layout layout() const;
    Layout node_layout() const;
    Placement block_launch() const;
    std::vector<SlotCores> slot_cores_of_a_node() const;

private:
    std::vector<Level> levels_;
    int nodes_ = 1;
    int slots_per_node_ = 1;
    int cores_per_rank_ = 1;
    std::vector<SlotCores> slot_cores_;   // empty without a topology
    std::optional<Layout> uneven_node_;   // set if the node is irregular
    std::optional<Layout> switch_layout_; // of the nodes, if switches divide them
    std::vector<int> node_order_;
    std::optional<NodeTopology> topology_;
    std::optional<Network> network_;
    std::vector<std::string> hosts_;
};

} // namespace radixrank
