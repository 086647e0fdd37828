// RADIXRANK_RECORD: counts what the program sends, and writes it out at MPI_Finalize.
#pragma once

#include "runtime/communicators/creation.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/mpi/members.hpp"

namespace radixrank {

// `world` is the program's, as hooks see it. The three texts matter on rank 0 only.
void start_recording(MPI_Comm world, const std::shared_ptr<const JobLayout> &job,
                     const std::string &folder, const std::string &order,
                     const std::string &launch_line);

void record_creation(const Creation &creation) noexcept;

// Collective over a private communicator of all processes, in the launcher's order.
void finish_recording(MPI_Comm everyone) noexcept;

void hook_transfers();
void hook_waits();
void hook_collective_calls();

} // namespace radixrank
