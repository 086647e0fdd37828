// The hardware threads that a job was given on this node.
#pragma once

#include "core/base/variables.hpp"
#include "core/topology/node_topology.hpp"

namespace radixrank {

// `radixrank bind` leaves them in this variable, since the mask then shows only the rank's.
constexpr const char *job_cpus_variable = "JOB_CPUS_FROM_RADIXRANK_BIND";

// `masks` is where its processes may run now. Where the launcher has narrowed that for each rank,
// the job has what the launcher had, or the part of it that the user has named to the launcher.
CpuSet cpus_of_job(const NodeTopology &machine, const CpuSet &masks, const Variables &variables);

} // namespace radixrank
