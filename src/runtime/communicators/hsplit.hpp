// The functions of radixrank.h: Hsplit (Jeannot et al., 2017, section 3), and reordering.
#pragma once

#include "runtime/mpi/calls.hpp"

namespace radixrank {

int hsplit(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *part, MPI_Comm *roots);
int get_hlevel_info(MPI_Comm comm, int *num_comms, int *index, const char **type);
int get_min_hlevel(MPI_Comm comm, int nranks, const int *ranks, const char **type);
int reorder(MPI_Comm comm, const char *order, MPI_Comm *reordered);

// Serves MPI_COMM_TYPE_HW_GUIDED and HW_UNGUIDED, where MPI has those names.
void hook_hardware_splits();

} // namespace radixrank
