// What differs between MPIs, for the runtime, which is compiled once for each ABI. No file outside
// this folder asks which.
#pragma once

#include "abi/mpi_4_calls.hpp"
#include "abi/mpi_unlinked.hpp"

// Whose algorithms run. Open MPI's libmpi_abi is linked to its native library.
#ifdef MPI_ABI_VERSION
#define RR_IS_OPEN_MPI (RR_LOOK_UP(rr_mpi_variable, "ompi_mpi_comm_world") != nullptr)
#elif defined OPEN_MPI
#define RR_IS_OPEN_MPI true
#else
#define RR_IS_OPEN_MPI false
#endif

// As recordings name it.
#define RR_FAMILY_NAME (RR_IS_OPEN_MPI ? "openmpi" : "mpich")

// Whether MPI_Allgather turns from recursive doubling to a ring for large results.
#define RR_LARGE_ALLGATHER_IS_RING (!RR_IS_OPEN_MPI)

// Whether MPI_Bcast reports an error to a rank that gets fewer bytes than it expects.
#define RR_SHORT_BROADCAST_IS_ERROR (!RR_IS_OPEN_MPI)

// Whether a handle could be of the same kind as a null handle, without asking MPI. In MPICH's own
// handles, the top two bits say where the object is stored, or are 0, and the next four its kind.
#if defined MPICH_NUMVERSION && !defined MPI_ABI_VERSION
#define RR_IS_HANDLE_LIKE(handle, null_handle)                                                     \
    ((unsigned)(handle) >> 30 != 0 && (((handle) ^ (null_handle)) & 0x3c000000) == 0)
#else
#define RR_IS_HANDLE_LIKE(handle, null_handle) ((handle) != 0)
#endif

// Whether the header has MPI_Send_c and the other forms with an MPI_Count. The program's MPI may
// still lack them.
#define RR_HAS_LARGE_COUNTS (MPI_VERSION >= 4)
