/* A profiler in the manner of Darshan, which finds what it wraps with dlsym. */
#include <dlfcn.h>
#include <mpi.h>

int MPI_Comm_rank(MPI_Comm comm, int *rank) {
    return ((__typeof__(&MPI_Comm_rank))dlsym(RTLD_NEXT, "PMPI_Comm_rank"))(comm, rank);
}
