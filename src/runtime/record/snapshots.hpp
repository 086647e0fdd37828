// Partial recordings, for a job that will be killed. A thread in each process takes the counts at
// growing intervals. It calls no MPI and reports no failure.
#pragma once

#include "runtime/startup/coordinator.hpp"

namespace radixrank {

struct SnapshotTasks {
    std::function<std::string()> own_part;
    std::function<void(const std::vector<std::string> &parts)> use_parts; // on rank 0
};

void start_snapshots(const SnapshotPlan &plan, SnapshotTasks tasks) noexcept;

// Waits for one that is being written, unless its folder hangs.
void stop_snapshots() noexcept;

} // namespace radixrank
