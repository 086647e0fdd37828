// Ranks to cores and to GPUs, once they are on their nodes: the second and third phases of MAGC
// (Mirsadeghi, 2017, chapter 5).
#pragma once

#include "core/mapping/mapper.hpp"
#include "core/topology/node_slots.hpp"

namespace radixrank {

// `map` with each node's ranks placed afresh inside it, by the traffic between host buffers.
Map with_cores_for(const Graph &host_traffic, const Layout &layout, const Distances &distances,
                   const Map &map, std::uint64_t seed);

struct RankCores {
    Location location;
    CpuSet threads;
};

std::vector<RankCores> cores_of_ranks(const NodeTopology &machine,
                                      const std::vector<SlotCores> &slot_cores);

// 0 if the GPU is beside some of the cores, and more for each kind of part that tells them apart.
int remoteness(const RankCores &rank, const Gpu &gpu);

// For each rank of one node, the index of its GPU. The GPUs are shared evenly. Ranks with much
// traffic between their devices get close ones, and after that each gets one near its cores.
std::vector<int> assign_gpus(const std::vector<Gpu> &gpus, const std::vector<RankCores> &ranks,
                             const Graph &gpu_traffic);

struct GpuNode {
    const std::vector<Gpu> *gpus = nullptr;
    std::vector<int> ranks;
    std::vector<RankCores> cores; // of those ranks
};

// The same for a whole job, by rank.
std::vector<int> gpus_by_rank(const std::vector<GpuNode> &nodes, const Traffic &gpu_traffic);

// The same for a whole job on equal nodes, by rank. The machine must have GPUs.
std::vector<int> gpus_by_rank(const NodeTopology &machine, const std::vector<SlotCores> &slot_cores,
                              const Map &map, Traffic gpu_traffic);

} // namespace radixrank
