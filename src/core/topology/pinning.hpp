// How a node's processes could be pinned anew among the job's own CPUs, for RADIXRANK_MOVE=cores.
#pragma once

#include "core/topology/node_topology.hpp"

namespace radixrank {

// What a process tells its node's first one.
struct PinnedProcess {
    static PinnedProcess this_process();

    static PinnedProcess deserialize(const std::string &bytes);
    std::string serialize() const;

    CpuSet cpus;
    int threads = 1;
    bool places_own_threads = false; // a pin would be undone, or would undo that or `bind`'s
    int gpus = 0;                    // that it could choose from
    Words gpu_variables = {};        // NAME=value
    std::string reachable_gpus = {}; // differs between processes that device cgroups keep apart
};

// By process.
struct PinningRoom {
    // `variables` are those of the node's first process, whose view of the GPUs `machine` has.
    static PinningRoom on(const NodeTopology &machine, const std::vector<PinnedProcess> &processes,
                          const Variables &variables);

    // Even shares of the job's CPUs. Empty unless they have room for all threads, and would give
    // cores of their own to processes that lack them, or use more NUMA domains or caches.
    std::vector<CpuSet> spread = {};
    // The first process that it may trade cores with, once they are spread. That may be itself.
    std::vector<int> trade_groups = {};
};

} // namespace radixrank
