/* What differs between MPIs. No file outside this folder asks which MPI it is compiled for. */
#ifndef RADIXRANK_ABI_MPI_FAMILY_H
#define RADIXRANK_ABI_MPI_FAMILY_H

#include "abi/mpi_unlinked.h"

#ifdef OPEN_MPI

/* For messages, and as recordings name it. */
#define RR_FAMILY_TITLE "Open MPI"
#define RR_FAMILY_NAME "openmpi"

/* A symbol that belongs to the ABI, so that every derivative of that MPI has it. */
#define RR_FAMILY_SYMBOL "ompi_mpi_comm_world"

/* Whether a freed communicator keeps its attributes until the last request on it is gone. */
#define RR_REQUESTS_DELAY_ATTRIBUTE_DELETION 0

/* Whether MPI_Allgather turns from recursive doubling to a ring for large results. */
#define RR_LARGE_ALLGATHER_IS_RING 0

/* Whether MPI_Bcast reports an error to a rank that gets fewer bytes than it expects. */
#define RR_SHORT_BROADCAST_IS_ERROR 0

/* Each of these gives a function that converts between C's handles and Fortran's. */
#define RR_COMM_FROM_FORTRAN RR_MPI(Comm_f2c)
#define RR_INFO_FROM_FORTRAN RR_MPI(Info_f2c)
#define RR_COMM_TO_FORTRAN RR_MPI(Comm_c2f)

#else

#define RR_FAMILY_TITLE "MPICH"
#define RR_FAMILY_NAME "mpich"
#define RR_FAMILY_SYMBOL "MPIR_Dup_fn"
#define RR_REQUESTS_DELAY_ATTRIBUTE_DELETION 1
#define RR_LARGE_ALLGATHER_IS_RING 1
#define RR_SHORT_BROADCAST_IS_ERROR 1

static inline int rr_same_handle(int handle) { return handle; }
#define RR_COMM_FROM_FORTRAN rr_same_handle
#define RR_INFO_FROM_FORTRAN rr_same_handle
#define RR_COMM_TO_FORTRAN rr_same_handle

#endif

/* Whether a handle could be of the same kind as a null handle, without asking MPI. In MPICH's own
 * handles, the top two bits say where the object is stored, or are 0, and the next four its kind.
 */
#if defined MPICH_NUMVERSION && !defined MPI_ABI_VERSION
#define RR_IS_HANDLE_LIKE(handle, null_handle)                                                     \
    ((unsigned)(handle) >> 30 != 0 && (((handle) ^ (null_handle)) & 0x3c000000) == 0)
#else
#define RR_IS_HANDLE_LIKE(handle, null_handle) ((handle) != 0)
#endif

/* MPI_Send_c and the other forms with an MPI_Count. */
#define RR_HAS_LARGE_COUNTS (MPI_VERSION >= 4)

/* Open MPI 5 has sessions and MPI 4's other new calls, but not its large counts. */
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define RR_HAS_MPI_4_CALLS 1
#else
#define RR_HAS_MPI_4_CALLS 0
#endif

/* The name of a collective's persistent form. It is not defined if this MPI has none. */
#if RR_HAS_MPI_4_CALLS
#define RR_PERSISTENT_FORM(name) MPI_##name##_init
#elif defined OMPI_HAVE_MPI_EXT_PCOLLREQ
#define RR_PERSISTENT_FORM(name) MPIX_##name##_init
#endif

#endif
