#include "tool/machine/cluster.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/topology/detect.hpp"

#include <climits>

namespace radixrank {
namespace {

std::vector<Level> levels_for(const Hierarchy &hierarchy, std::optional<int> nodes) {
    if (const auto size = hierarchy.size())
        return hierarchy.fitted_to(*size);
    if (!nodes)
        throw Error("the hierarchy has a *, and there is no job to fit it to.",
                    "Write the count, or give --nodes.");
    return hierarchy.with_open_count(*nodes);
}

void check_size(std::int64_t slots, std::int64_t limit) {
    if (slots > limit)
        throw Error("the machine has " + counted(slots, "slot") + ", and the limit here is " +
                        std::to_string(limit) + ".",
                    "Describe a smaller one.");
}

} // namespace

Cluster::Cluster(const Description &description)
    : cores_per_rank_(description.core_request.cores_per_rank), topology_(description.topology) {
    std::optional<NodeSlots> node;
    if (description.topology) {
        node = NodeSlots::of(*description.topology, description.core_request);
        slot_cores_ = node->slot_cores;
    } else if (!description.core_request.reserved.ids().empty()) {
        throw Error("reserved cores need a node's topology.",
                    "Give --topology, or leave them out of the hierarchy.");
    }
    if (description.hierarchy) {
        levels_ = levels_for(*description.hierarchy, description.nodes);
        for (int level = 0; level <= node_level(levels_); level++)
            nodes_ *= levels_[level].count;
        slots_per_node_ = size_of(levels_) / nodes_;
        if (description.nodes.value_or(nodes_) != nodes_)
            throw Error("the hierarchy has " + counted(nodes_, "node") + ", not " +
                            std::to_string(description.nodes.value_or(0)) + ".",
                        "Write * for its first count, or leave out --nodes.");
        // Fewer ranks than could fit may each have a cache or a NUMA domain of their own.
        if (description.topology && node && node->layout.size() > slots_per_node_ &&
            description.core_request.ranks == 0) {
            CoreRequest fewer = description.core_request;
            fewer.ranks = slots_per_node_;
            node = NodeSlots::of(*description.topology, fewer);
            slot_cores_ = node->slot_cores;
        }
        if (node && node->layout.size() != slots_per_node_)
            throw Error("the hierarchy has " + counted(slots_per_node_, "slot") +
                            " per node, but the topology has " +
                            std::to_string(node->layout.size()) + ".",
                        "Leave out one of them, or set --cores-per-rank or --reserved to match.");
    } else if (node) {
        nodes_ = description.nodes.value_or(1);
        slots_per_node_ = node->layout.size();
        check_size(std::int64_t{nodes_} * slots_per_node_, INT_MAX);
        levels_ = node->layout.levels();
        levels_.insert(levels_.begin(), {.count = nodes_, .name = "node", .aliases = {"node"}});
        if (!node->layout.regular())
            uneven_node_ = node->layout;
    } else {
        throw Error("the machine is not described.",
                    "Give --hierarchy 2,2,4, or --topology node.xml and --nodes 2.");
    }
}

Layout Cluster::node_layout() const {
    const std::vector<Level> inner(levels_.begin() + node_level(levels_) + 1, levels_.end());
    return uneven_node_
               ? *uneven_node_
               : Layout(inner.empty() ? std::vector<Level>{{.count = 1}} : inner, slots_per_node_);
}

void Cluster::keep_slots_of_each_node(const std::vector<int> &slots) {
    if (count_of(slots) == slots_per_node_)
        return;
    const auto all = slot_cores_of_a_node();
    const Layout kept = node_layout().restricted_to(slots);
    slot_cores_.clear();
    for (const int slot : slots)
        slot_cores_.push_back(all[slot]);
    slots_per_node_ = kept.size();
    levels_.resize(node_level(levels_) + 1);
    levels_.insert(levels_.end(), kept.levels().begin(), kept.levels().end());
    uneven_node_ = kept.regular() ? std::nullopt : std::optional(kept);
}

void Cluster::add_switches(const SwitchTiers &switches) {
    if (node_level(levels_) != 0)
        throw Error("the hierarchy does not start with the nodes, so no switches can go above it.",
                    "Leave the switches to the network, and start it as in node:16.");
    check_size(size(), most_slots);
    std::vector<Position> positions(nodes_);
    for (int node = 0; node < nodes_; node++) {
        positions[node].node = node;
        positions[node].location.parts.fill(Location::absent);
    }
    const Detection found = detect(positions, switches);
    auto above = found.launch.layout.levels();
    above.pop_back(); // each node's one process
    levels_.erase(levels_.begin());
    levels_.insert(levels_.begin(), above.begin(), above.end());
    switch_layout_ = Layout::from_breaks(above, found.launch.layout.breaks());
    node_order_ = found.launch.map.ranks_by_slot();
}

void Cluster::set_network(Network network, std::vector<std::string> hosts) {
    add_switches(network.tiers_of(hosts));
    network_ = std::move(network);
    hosts_ = std::move(hosts);
}

std::optional<Routes> Cluster::routes(const std::string &tables_path) const {
    if (!network_)
        return std::nullopt;
    std::vector<std::string> hosts;
    for (const int node : node_order())
        hosts.push_back(hosts_[node]);
    return Routes::of(*network_, hosts, tables_path);
}

Layout Cluster::layout() const {
    check_size(size(), most_slots);
    if (regular())
        return {levels_, size()};
    const int outer = node_level(levels_) + 1;
    const auto inside = node_layout().breaks();
    const std::vector<Level> above(levels_.begin(), levels_.begin() + outer);
    std::vector<int> breaks;
    for (const int between : (switch_layout_ ? *switch_layout_ : Layout(above, nodes_)).breaks())
        for (int slot = 0; slot < slots_per_node_; slot++)
            breaks.push_back(slot == 0 ? between : outer + inside[slot]);
    return Layout::from_breaks(levels_, breaks);
}

Placement Cluster::block_launch() const {
    check_size(size(), most_slots);
    std::vector<int> ranks;
    for (const int node : node_order())
        for (int slot = 0; slot < slots_per_node_; slot++)
            ranks.push_back(node * slots_per_node_ + slot);
    return {layout(), Map(ranks)};
}

std::vector<SlotCores> Cluster::slot_cores_of_a_node() const {
    if (!slot_cores_.empty())
        return slot_cores_;
    check_size(std::int64_t{slots_per_node_} * cores_per_rank_, most_slots);
    const std::vector<Level> flat = {{.count = slots_per_node_ * cores_per_rank_}};
    return NodeSlots::of(flat, {.reserved = {}, .cores_per_rank = cores_per_rank_, .ranks = 0})
        .slot_cores;
}

} // namespace radixrank
