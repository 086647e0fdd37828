// What the launcher tells a process through its variables, before MPI starts.
#pragma once

#include "core/topology/node_topology.hpp"

namespace radixrank {

struct LaunchedRank {
    // Nothing if no known launcher has started it.
    static std::optional<LaunchedRank> of_this_process();

    int local_rank = 0;  // among the ranks on its node
    int local_ranks = 0; // 0 if the launcher does not say
};

// Process ids.
struct RankAncestors {
    static RankAncestors of_this_process();

    int outermost; // the one that the launcher started: a wrapper, or this one
    int launcher;  // its parent, or 0
};

// `radixrank bind` leaves the job's CPUs in this variable, since the mask then shows only the
// rank's.
constexpr const char *job_cpus_variable = "JOB_CPUS_FROM_RADIXRANK_BIND";

// The hardware threads that the job was given on this node. `masks` is where its processes may run
// now. Where the launcher has narrowed that for each rank, the job has what the launcher had.
CpuSet cpus_of_job(const NodeTopology &machine, const CpuSet &masks);

} // namespace radixrank
