#include "shim/entries.h"

#include "shim/compatibility.h"
#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/world.h"

#include <unistd.h>

void *rr_next_or_stop(const char *name) {
    rr_stop_if_foreign_mpi();
    void *next = rr_find_next(name);
    if (!next) {
        rr_say("the program calls %s, which none of its libraries defines.\n"
               "Link it with MPI, or run it without libradixrank.so in LD_PRELOAD.",
               name);
        _exit(127);
    }
    return next;
}

/* MPI defines a function under both names in one file; a profiler defines only the first. */
static bool is_profiler(const struct rr_entry *e, void *next) {
    void *pmpi_name = e->pmpi_name ? rr_find_next(e->pmpi_name) : NULL;
    return pmpi_name && pmpi_name != next && !rr_object_defines(next, e->pmpi_name);
}

static void bind_to(struct rr_entry *e, void *next) {
    bool profiled = is_profiler(e, next);
    bool swaps = rr_world.active && !profiled;
    void *hook = profiled ? NULL : rr_hook(e->name);
    e->from = rr_world.real;
    e->to = swaps ? rr_world.reordered : rr_world.real;
    __atomic_store_n(&e->target, (rr_function)(hook ? hook : next), __ATOMIC_RELEASE);
}

void rr_bind_or_stop(struct rr_entry *e) { bind_to(e, rr_next_or_stop(e->name)); }

void rr_bind_all(void) {
    for (size_t i = 0; i < rr_entry_count; i++) {
        /* A language binding that is not loaded yet is bound at its first call. */
        void *next = rr_find_next(rr_entries[i].name);
        if (next)
            bind_to(&rr_entries[i], next);
    }
}
