// Between a job's machine and LEARN: what LEARN may choose from, and what its choice does.
#pragma once

#include "core/learn/learner.hpp"
#include "core/plan/plan.hpp"

namespace radixrank {

// What pinning could do for one process, as in PinningRoom.
struct RoomOfProcess {
    std::string spread_cores = {}; // empty if its node is best left as it is
    Location spread_location = {};
    int trade_group = 0; // among its node's processes
};

// `room` is by launcher rank, and is empty if no process may be pinned.
StartingRun starting_run(const Settings &settings, const Placement &launch, const Job &job,
                         const std::vector<RoomOfProcess> &room);

// Sets the job's `learnt` ranks, and the cores and locations of the processes that are to be
// pinned.
void apply_learnt(const LearntPlacement &placement, const StartingRun &run,
                  const std::vector<RoomOfProcess> &room, Job &job);

} // namespace radixrank
