// RADIXRANK_RECORD: counts what the program sends, and writes it out at MPI_Finalize.
#pragma once

#include "runtime/communicators/creation.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/mpi/members.hpp"
#include "runtime/startup/coordinator.hpp"

namespace radixrank {

// `world` is the program's, as hooks see it. `rank` is the launcher's.
void start_recording(MPI_Comm world, int rank, const std::shared_ptr<const JobLayout> &job,
                     const RecordingPlan &plan);

// Once start-up has succeeded on all ranks.
void start_watching_run() noexcept;

// Last of all, so that none of our start-up passes for the program's computing.
void start_recording_clocks() noexcept;

void record_creation(const Creation &creation) noexcept;

// Collective over a private communicator of all processes, in the launcher's order.
void finish_recording(MPI_Comm everyone) noexcept;

void hook_transfers();
void hook_waits();
void hook_collective_calls();

} // namespace radixrank
