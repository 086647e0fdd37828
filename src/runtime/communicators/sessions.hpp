// MPI 4 sessions: "mpi://WORLD" in the new order, and a process set for each level.
#pragma once

#include "runtime/mpi/members.hpp"

namespace radixrank {

// It does nothing if this MPI has no sessions.
void hook_sessions(const std::shared_ptr<const JobLayout> &job, int launcher_rank);

} // namespace radixrank
