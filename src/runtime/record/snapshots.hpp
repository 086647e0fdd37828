// Partial recordings, for a job that will be killed. A thread in each process takes the counts at
// growing intervals. It calls no MPI, takes no signal, and reports no failure.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace radixrank {

struct SnapshotPlan {
    std::string folder; // which all ranks must see
    std::string name;   // of this job, among others that use the folder
    int first_seconds = 0;
    int rank = 0;
    int ranks = 0;
    std::function<std::string()> own_part;
    std::function<void(const std::vector<std::string> &parts)> use_parts; // on rank 0
};

void start_snapshots(SnapshotPlan plan) noexcept;

// Waits for one that is being written.
void stop_snapshots() noexcept;

} // namespace radixrank
