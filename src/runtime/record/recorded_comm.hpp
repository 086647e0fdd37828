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

// Of a peer, which on an intercommunicator is a remote one.
int world_rank_of(MPI_Comm comm, int peer);

CommStats &stats_of(MPI_Comm comm);

// Of a neighbourhood collective.
std::shared_ptr<const std::vector<int>> destinations_of(MPI_Comm comm);

} // namespace radixrank
