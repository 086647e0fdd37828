// The places for ranks on one node, and the choice among them (Swartvagher et al., Algorithm 3).
#pragma once

#include "core/order/hierarchy.hpp"
#include "core/order/layout.hpp"
#include "core/order/order.hpp"
#include "core/topology/node_topology.hpp"

namespace radixrank {

struct Core {
    int logical = 0; // hwloc's index among the cores that jobs may use
    CpuSet threads;
};

// The cores of one rank.
struct SlotCores {
    std::vector<Core> cores;

    CpuSet threads() const;
    // Each core's first thread, which is the number that launchers know it by.
    std::vector<int> os_ids() const;
};

struct LocatedCore {
    CpuSet threads;
    Location location;
};

// Those that jobs may use, in hwloc's logical order.
std::vector<LocatedCore> located_cores(const NodeTopology &machine);

struct CoreRequest {
    CpuSet reserved; // a core is left out if any of its threads is here
    int cores_per_rank = 1;
    int ranks = 0; // how many must fit; 0 for as many as can
};

struct NodeSlots {
    // A slot's cores lie inside the innermost level that still leaves room for the ranks.
    // Levels that divide nothing are dropped, as they are when a job's hierarchy is detected.
    static NodeSlots of(const NodeTopology &machine, const CoreRequest &core_request);
    static NodeSlots of(const std::vector<LocatedCore> &located, const CoreRequest &core_request);
    // Cores are numbered from 0. All levels stay, so that an order's numbers keep their meaning.
    static NodeSlots of(const std::vector<Level> &levels, const CoreRequest &core_request);

    // The machine's cores under a hierarchy that the user states for them, such as an invented one.
    static NodeSlots of(const NodeTopology &machine, const Hierarchy &hierarchy,
                        const CoreRequest &core_request);

    // The cores of the first `ranks` ranks under `order`. Throws if there are too few.
    std::vector<SlotCores> select(const Order &order, int ranks) const;

    Layout layout;
    std::vector<SlotCores> slot_cores; // by slot
};

} // namespace radixrank
