// What the runtime keeps for each of the program's communicators.
//
// MPI's attributes would not do: MPI deletes them among the program's own, whose callbacks may go
// on using the communicator.
#pragma once

#include "runtime/mpi/calls.hpp"

#include <atomic>
#include <memory>

namespace radixrank {

struct CollectiveState;
struct RecordedComm;

// Memory may run out on one member alone, so a communicator can have an entry on only some.
struct CommEntry {
    bool within_job = false; // an intracommunicator with no process of another job
    bool internal = false;   // MPI made it for itself, as MPI-IO does
    std::shared_ptr<CollectiveState> collectives = {};
    std::shared_ptr<RecordedComm> recorded = {};
};

namespace comm_table {

// Goes up whenever a handle may have come to mean another communicator.
extern std::atomic<unsigned> generation;

// Hooks the calls that free communicators. Until then, the table stays empty.
void start();

// Null if it has no entry.
std::shared_ptr<CommEntry> find(MPI_Comm comm);

std::shared_ptr<CommEntry> find_or_add(MPI_Comm comm);

// For a communicator that has just been made.
void replace(MPI_Comm comm, const CommEntry &entry) noexcept;

// Whether it is an intracommunicator that we saw being made, is not being freed, and has no process
// of another job. Local and without allocation, so all members get the same answer.
bool is_within_job(MPI_Comm comm);

// The same for a valid handle, from MPI's groups alone. Open MPI takes quadratic time over it.
bool group_is_within_job(MPI_Comm comm);

} // namespace comm_table
} // namespace radixrank
