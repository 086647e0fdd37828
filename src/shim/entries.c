#include "shim/entries.h"

#include "shim/absent_functions.h"
#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/world.h"

#include <stdio.h>
#include <unistd.h>

static int unsupported(void) { return rr_mpi.err_unsupported_operation; }

void *rr_next_or_stop(const char *name) {
    rr_withdraw_absent_functions();
    void *next = rr_find_next(name);
    /* With an MPI from dlopen, a program's very first call may follow a probe that found us. */
    if (!next && rr_mpi_library() && rr_was_probed(name))
        return (void *)unsupported;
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
    if (!e->has_pmpi_name)
        return false;
    char pmpi_name[RR_NAME_SIZE + 1];
    snprintf(pmpi_name, sizeof pmpi_name, "%c%s", e->name[0] == 'm' ? 'p' : 'P', e->name);
    void *pmpi_function = rr_find_next(pmpi_name);
    return pmpi_function && pmpi_function != next && !rr_file_defines(next, pmpi_name);
}

static void bind_to(struct rr_entry *e, void *next) {
    bool passes_through = (e->is_private && e->private_to != rr_mpi_abi()) || is_profiler(e, next);
    void *hook = passes_through ? NULL : rr_hook(e->name);
    e->swap_bits = rr_world.active && !passes_through ? rr_world.real ^ rr_world.reordered : 0;
    e->wraps_callbacks = rr_has_runtime() && !passes_through;
    __atomic_store_n(&e->target, (rr_function)(hook ? hook : next), __ATOMIC_RELEASE);
}

void rr_bind_or_stop(struct rr_entry *e) { bind_to(e, rr_next_or_stop(e->name)); }

void rr_bind_all(void) {
    /* A search for a name that no file has takes long, so those are left out where we can tell. */
    for (struct rr_entry *e = rr_entries; e < rr_entries + rr_entry_count; e++) {
        bool is_foreign = e->is_private && e->private_to != rr_mpi_abi();
        /* A language binding that is not loaded yet is bound at its first call. */
        void *next = is_foreign      ? NULL
                     : e->is_private ? rr_find_next(e->name)
                                     : rr_find_in_mpi(e->name);
        if (next)
            bind_to(e, next);
    }
}
