// Checks a collective's arguments on this rank alone, and calls no error handler.
#pragma once

#include "runtime/mpi/calls.hpp"

namespace radixrank {

// 0 if the count or the datatype is plainly wrong, or if the data exceeds 1 GiB: our own messages
// count in an int.
MPI_Count bytes_within_limit(MPI_Count count, MPI_Datatype type);

// The rest need private_comms.

bool is_valid_buffer(const void *buffer, MPI_Count count, MPI_Datatype type);

// Whether it is a valid reduction by one of MPI's own operations. The program's own are left to
// MPI, because some take several items at a time, and so cannot be given a segment. `out` is null
// on a rank that gets no result.
bool is_valid_builtin_reduction(const void *in, void *const *out, MPI_Datatype type, MPI_Op op);

} // namespace radixrank
