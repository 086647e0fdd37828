/* What the shim and the runtime library say to each other. */
#ifndef RADIXRANK_ABI_RUNTIME_INTERFACE_H
#define RADIXRANK_ABI_RUNTIME_INTERFACE_H

#include "abi/requests.h"
#include "abi/word.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Carries the number of this interface, so that halves of different releases do not meet. */
#define RR_RUNTIME_OPEN radixrank_runtime_open_5

/* The calls of the program's error handlers, numbered from 1. */
struct rr_handler_calls {
    const unsigned long *count; /* read atomically */
    unsigned long (*latest_in_this_thread)(void);
};

struct rr_services {
    void *(*function)(const char *name);
    void *(*variable)(const char *name);
    const struct rr_handler_calls *handler_calls;
    void (*intercept)(const char *name, const void *hook, void **next); /* see shim/redirect.h */
    const struct rr_settings *variables;
};

struct rr_job_facts {
    /* Each of these two is true if it holds for any rank. */
    bool linked;       /* the program is linked to the library, and may call radixrank.h */
    bool switched_off; /* RADIXRANK_ORDER is none */

    /* These are of this process. */
    bool has_session;
    uint64_t open_files; /* a bit for each low descriptor that had a file before MPI started */
};

/* The runtime sees communicators as MPI does, with the world already swapped. Each void * is
 * the address of an MPI_Comm. */
struct rr_runtime {
    /* Collective over all processes, in the launcher's order, with the same result on each. Returns
     * the exit status with which the job must end, or 0 and the reordered world (MPI_COMM_NULL if
     * nothing moves). `reordered` is NULL in a session. */
    int (*start)(rr_word everyone, struct rr_job_facts facts, void *reordered);

    /* The last thing in MPI_Init. Local. */
    void (*program_begins)(void);

    /* rr_ends_job for RR_CANNOT_SERVE, by the variables and the config file. Local. */
    bool (*cannot_serve_ends_job)(void);

    /* Whether this process has a setting that all processes must have alike. Local. */
    bool (*has_shared_setting)(void);

    /* What to call in place of a function such as "MPI_Send", or NULL. */
    void *(*hook)(const char *name);

    /* As in radixrank.h; hsplit makes the roots' communicator only if `roots` is not NULL. */
    int (*hsplit)(rr_word comm, int key, rr_word info, void *part, void *roots);
    int (*get_hlevel_info)(rr_word comm, int *num_comms, int *index, const char **type);
    int (*get_min_hlevel)(rr_word comm, int nranks, const int *ranks, const char **type);
    int (*reorder)(rr_word comm, const char *order, void *reordered);
};

const struct rr_runtime *RR_RUNTIME_OPEN(const struct rr_services *services);

#ifdef __cplusplus
}
#endif

#endif
