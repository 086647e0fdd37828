/* Where each wrapper sends its call. */
#ifndef RADIXRANK_SHIM_ENTRIES_H
#define RADIXRANK_SHIM_ENTRIES_H

#include "abi/abis.h"
#include "abi/word.h"

#include <stdbool.h>
#include <stddef.h>

#define RR_EXPORT __attribute__((visibility("default")))

typedef void (*rr_function)(void);

struct rr_entry {
    rr_function target; /* read and written atomically */
    /* The bits in which the two worlds differ. They are 0 while nothing is reordered, and when the
     * target is a profiler: that must see the application's handle, and comes back to us through
     * the PMPI name. */
    rr_word swap_bits;
    const char *name;
    bool wraps_callbacks;
    bool has_pmpi_name; /* the same with a P or p before it */
    /* A private entry point takes handles of one ABI. Another's function may have its name. */
    bool is_private;
    enum rr_abi private_to;
};

extern __attribute__((visibility("hidden"))) struct rr_entry rr_entries[];
extern const size_t rr_entry_count;

static inline rr_function rr_target(struct rr_entry *e) {
    return __atomic_load_n(&e->target, __ATOMIC_ACQUIRE);
}

static inline bool rr_swaps(const struct rr_entry *e) { return e->swap_bits != 0; }

/* The next definition of `name`. Ends the process if there is none. */
void *rr_next_or_stop(const char *name);

void rr_bind_or_stop(struct rr_entry *e);

/* Points every entry that has a target at it, or at the runtime's hook, swapping as rr_world says.
 */
void rr_bind_all(void);

#endif
