// What the recorder knows of each communicator that is alive.
#pragma once

#include "core/plan/job_layout.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/record/comm_stats.hpp"

namespace radixrank {

// `world` is the program's, as hooks see it.
void start_recorded_comms(MPI_Comm world, const std::shared_ptr<const JobLayout> &job);
MPI_Comm recorded_world();

void note_creation(const Creation &creation);

// Of a peer, which on an intercommunicator is a remote one. MPI_UNDEFINED for MPI_ANY_SOURCE.
int world_rank_of(MPI_Comm comm, int peer);

// The same for the peers of many blocks, in place.
void to_world_ranks(MPI_Comm comm, std::vector<std::pair<int, MPI_Count>> &blocks);

// The same on all ranks that can exchange messages on it. It asks MPI nothing, and is 0 for an
// intercommunicator, or if the making of the communicator told us nothing.
std::uint64_t identity_of(MPI_Comm comm);

// Whether all of the job's ranks are among its members.
bool spans_job(MPI_Comm comm);

CommStats &stats_of(MPI_Comm comm);

// Of a neighbourhood collective.
std::shared_ptr<const std::vector<int>> destinations_of(MPI_Comm comm);

} // namespace radixrank
