/* What the shim and the runtime library say to each other. */
#ifndef RADIXRANK_SHIM_RUNTIME_ABI_H
#define RADIXRANK_SHIM_RUNTIME_ABI_H

#include "shim/mpi_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Carries the number of this interface, so that halves of different releases do not meet. */
#define RR_RUNTIME_START radixrank_runtime_start_1

struct rr_services {
    void *(*function)(const char *name);
    void *(*variable)(const char *name);
};

/* Collective over the real world, with the same result on every rank. Returns the exit status
 * with which the job must end, or 0 and the reordered world (MPI_COMM_NULL if nothing moves). */
int RR_RUNTIME_START(const struct rr_services *services, MPI_Comm *reordered);

#ifdef __cplusplus
}
#endif

#endif
