// How the ranks come to one decision. Its collectives are the same on every rank whatever its own
// settings say, and their number does not grow with the job.
#pragma once

#include "runtime/mpi/members.hpp"
#include "runtime/startup/coordinator.hpp"

namespace radixrank {

struct StartupResult {
    RankAssignment assignment;
    std::shared_ptr<const JobLayout> job = {}; // null if nothing needs one, or after an error
    Features features = {};
    std::string rules = {};
    // On rank 0 only.
    std::string record_folder = {};
    std::string order = {};
};

StartupResult negotiate(const Exchange &everyone, const StartMode &mode);

} // namespace radixrank
