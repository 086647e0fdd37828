// What `radixrank map` works on, and its figures before and after.
#pragma once

#include "core/advice/advice.hpp"
#include "core/mapping/quotas.hpp"
#include "tool/machine/cluster.hpp"

namespace radixrank {

struct MappingJob {
    // Takes the flows out of `recording`.
    MappingJob(Recording &recording, MappingTarget where);

    void add_gpu_traffic(const Matrix &more);

    Map solve(const MapperOptions &options) const;

    // Fills in `gpus`, if there is GPU traffic and the nodes have GPUs.
    void choose_gpus(const Cluster &cluster, const Map &map);

    std::string table(const Map &map) const;
    std::string json(const Map &map) const;

    MappingTarget target;
    LevelCosts costs;
    std::optional<Quota> apart;
    Traffic traffic;       // all of it
    Traffic gpu_traffic;   // the part that leaves device memory
    std::vector<int> gpus; // by rank, its index on its node
    MatrixSummary summary; // of what was read
    std::optional<MatrixSummary> gpu_summary;

private:
    // Each with its JSON name.
    std::vector<std::pair<std::string, double>> figures(const Map &map) const;
};

} // namespace radixrank
