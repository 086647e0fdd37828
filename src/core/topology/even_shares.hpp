// Divides a node's cores evenly among its ranks.
#pragma once

#include "core/topology/node_slots.hpp"

namespace radixrank {

struct EvenRequest {
    int ranks = 1;
    std::optional<int> cores_per_rank = {}; // unset, as many as all can have
    CpuSet reserved = {};
};

// By local rank. The shares are equal, lie in one NUMA domain each if there are enough ranks, and
// are beside the GPUs. More ranks than cores get a hardware thread each, or else share one.
// Throws if the ranks cannot have what is asked.
std::vector<SlotCores> even_shares(const NodeTopology &machine, const std::vector<Gpu> &gpus,
                                   const EvenRequest &request);

} // namespace radixrank
