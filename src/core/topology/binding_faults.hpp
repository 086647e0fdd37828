// What is wrong with how a job's ranks are bound, as far as MPI_Init shows it.
#pragma once

#include "core/base/json.hpp"
#include "core/topology/node_topology.hpp"

namespace radixrank {

struct BindingFault {
    enum class Kind { shared_core, unbound, crowded_numa }; // worst first

    // "16 of 16 ranks are unbound. Put `radixrank bind --` in front of the program."
    std::string text() const;

    Kind kind = Kind::unbound;
    int ranks = 0; // that it touches
    int job_size = 0;
};

// By kind, how many of a node's ranks have the fault.
using FaultyRanks = std::array<int, 3>;

// `bindings` has each rank's main thread, and `job_cpus` what else the job has on the node.
FaultyRanks faulty_ranks(const NodeTopology &machine, const std::vector<CpuSet> &bindings,
                         CpuSet job_cpus, bool uses_gpus = false);

// Those that any node has, worst first.
std::vector<BindingFault> binding_faults(const std::vector<FaultyRanks> &nodes, int job_size);

// A list of objects with "kind", "ranks" and "job_size". A damaged one is an Error.
Json binding_faults_to_json(const std::vector<BindingFault> &faults);
std::vector<BindingFault> binding_faults_from_json(const Json &list);

} // namespace radixrank
