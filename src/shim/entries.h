/* Where each wrapper sends its call. */
#ifndef RADIXRANK_SHIM_ENTRIES_H
#define RADIXRANK_SHIM_ENTRIES_H

#include "abi/mpi_family.h"

#include <stdbool.h>
#include <stddef.h>

#define RR_EXPORT __attribute__((visibility("default")))

typedef void (*rr_function)(void);

/* `from` equals `to` while nothing is reordered, and when the target is a profiler: that must
 * see the application's handle, and comes back to us through the PMPI name. */
struct rr_entry {
    rr_function target; /* read and written atomically */
    MPI_Comm from;
    MPI_Comm to;
    const char *name;
    const char *pmpi_name; /* the PMPI name of an MPI name */
};

extern __attribute__((visibility("hidden"))) struct rr_entry rr_entries[];
extern const size_t rr_entry_count;

static inline rr_function rr_target(struct rr_entry *e) {
    return __atomic_load_n(&e->target, __ATOMIC_ACQUIRE);
}

static inline MPI_Comm rr_swap(const struct rr_entry *e, MPI_Comm comm) {
    return __builtin_expect(comm == e->from, 1) ? e->to : comm;
}

static inline bool rr_swaps(const struct rr_entry *e) { return e->from != e->to; }

/* The next definition of `name`. Ends the process if there is none, or if it is another MPI's. */
void *rr_next_or_stop(const char *name);

void rr_bind_or_stop(struct rr_entry *e);

/* Points every entry that has a target at it, or at the runtime's hook, swapping as rr_world says.
 */
void rr_bind_all(void);

#endif
