// Divides a node's cores and GPUs among its ranks. Each rank works this out alone, so the result
// depends on nothing but the arguments.
#pragma once

#include "core/topology/node_slots.hpp"

namespace radixrank {

struct ShareRequest {
    int ranks = 1;
    std::string select = {};                // an order, as for SELECT; empty for even shares
    std::optional<int> cores_per_rank = {}; // as many as all can have, or with `select` one
    CpuSet reserved = {};
};

struct Share {
    SlotCores cores;
    std::vector<Gpu> gpus = {};
};

// By local rank. Throws if the ranks cannot have what is asked.
std::vector<Share> node_shares(const NodeTopology &machine, const std::vector<Gpu> &gpus,
                               const ShareRequest &request);

// The same for ranks whose CPUs are given.
std::vector<Share> shares_on(const std::vector<CpuSet> &cpus, const NodeTopology &machine,
                             const std::vector<Gpu> &gpus);

} // namespace radixrank
