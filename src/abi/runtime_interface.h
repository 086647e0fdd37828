/* What the shim and the runtime library say to each other. */
#ifndef RADIXRANK_ABI_RUNTIME_INTERFACE_H
#define RADIXRANK_ABI_RUNTIME_INTERFACE_H

#include "abi/mpi_family.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Carries the number of this interface, so that halves of different releases do not meet. */
#define RR_RUNTIME_OPEN radixrank_runtime_open_3

struct rr_services {
    void *(*function)(const char *name);
    void *(*variable)(const char *name);
};

/* The runtime sees communicators as MPI does, with the world already swapped. */
struct rr_runtime {
    /* Collective over all processes, in the launcher's order, with the same result on each. Returns
     * the exit status with which the job must end, or 0 and the reordered world (MPI_COMM_NULL if
     * nothing moves). `reordered` is NULL in a session. `linked`: the program may call radixrank.h.
     */
    int (*start)(MPI_Comm everyone, bool linked, MPI_Comm *reordered);

    /* Whether this process has a setting that all processes must have alike. Local. */
    bool (*has_shared_setting)(void);

    /* What to call in place of a function such as "MPI_Send", or NULL. */
    void *(*hook)(const char *name);

    /* As in radixrank.h; hsplit makes the roots' communicator only if `roots` is not NULL. */
    int (*hsplit)(MPI_Comm comm, int key, MPI_Info info, MPI_Comm *part, MPI_Comm *roots);
    int (*get_hlevel_info)(MPI_Comm comm, int *num_comms, int *index, const char **type);
    int (*get_min_hlevel)(MPI_Comm comm, int nranks, const int *ranks, const char **type);
    int (*reorder)(MPI_Comm comm, const char *order, MPI_Comm *reordered);
};

const struct rr_runtime *RR_RUNTIME_OPEN(const struct rr_services *services);

#ifdef __cplusplus
}
#endif

#endif
