// Gives a communicator's members other ranks.
#pragma once

#include "runtime/mpi/members.hpp"

namespace radixrank {

// Collective. The same processes and the same topology, with this one at `rank`. Whoever gets rank
// i gets the neighbours that rank i had.
OwnedComm renumbered(const Exchange &exchange, int rank, MPI_Info info = MPI_INFO_NULL);

} // namespace radixrank
