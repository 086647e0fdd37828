// Gives a communicator's members other ranks.
#pragma once

#include "runtime/mpi/members.hpp"

namespace radixrank {

// Collective. The same processes and the same topology, with this one at `rank`. Whoever gets rank
// i gets the neighbours that rank i had.
OwnedComm renumbered(const Exchange &exchange, int rank, MPI_Info info = MPI_INFO_NULL);

// Collective, for a communicator that the program does not have yet, and whose error handler must
// therefore not run. choose(exchange) gives this process's new rank, or nothing on all members.
// Returns the communicator that has been replaced, if any.
template <class Choose>
OwnedComm renumber_in_place(MPI_Comm &comm, Choose choose, MPI_Info info = MPI_INFO_NULL) {
    const QuietErrors quiet(comm);
    OwnedComm moved;
    Exchange::together(comm, [&](const Exchange &exchange) {
        if (const std::optional<int> rank = choose(exchange))
            moved = renumbered(exchange, *rank, info);
    });
    quiet.pass_on_to(moved.comm);
    return OwnedComm(moved ? std::exchange(comm, moved.release()) : MPI_COMM_NULL);
}

} // namespace radixrank
