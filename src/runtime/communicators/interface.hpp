// The functions of radixrank.h. Each returns an error class, and calls no error handler.
#pragma once

#include "runtime/mpi/calls.hpp"

namespace radixrank {

int hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *part, MPI_Comm *roots);
int get_hlevel_info(MPI_Comm comm, int *num_comms, int *index, const char **type);
int get_min_hlevel(MPI_Comm comm, int nranks, const int *ranks, const char **type);
int reorder(MPI_Comm comm, const char *order, MPI_Comm *reordered);

} // namespace radixrank
