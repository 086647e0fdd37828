#include "shim/compatibility.h"

#include "abi/later_functions.h"
#include "abi/mpi_family.h"
#include "shim/entries.h"
#include "shim/lookup.h"
#include "shim/message.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REBUILD "Build radixrank with that MPI's compiler: ./configure MPICC=/path/to/its/mpicc"

bool rr_has_real_mpi(void) { return rr_find_next("PMPI_Init") != NULL; }

static bool launched_as_first_rank(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                            "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i]);
        if (rank && *rank)
            return strtol(rank, NULL, 10) == 0;
    }
    return true;
}

void rr_stop_if_foreign_mpi(void) {
    static atomic_bool checked;
    if (checked || !rr_has_real_mpi())
        return;
    checked = true;
    if (rr_find_next(RR_FAMILY_SYMBOL))
        return;
    /* Asking MPI for the rank would take a handle. */
    if (launched_as_first_rank())
        rr_say("this libradixrank.so was built for " RR_FAMILY_TITLE
               ", but the program uses another MPI "
               "(%s).\n" REBUILD,
               rr_object_path(rr_find_next("PMPI_Init")));
    /* Initialising holds the other ranks until the message is out. */
    int initialised = 0;
    RR_MPI(Initialized)(&initialised);
    if (!initialised)
        RR_MPI(Init)(NULL, NULL);
    rr_end_job(1);
}

static bool is_wrapped(const char *name) {
    for (size_t i = 0; i < rr_entry_count; i++)
        if (strcmp(rr_entries[i].name, name) == 0)
            return true;
    return false;
}

/* NULL if there is none. */
static const char *unwrapped_function_of(const char *library) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    const char *found = NULL;
    for (size_t i = 0;
         handle && !found && i < sizeof rr_later_functions / sizeof *rr_later_functions; i++)
        if (!is_wrapped(rr_later_functions[i]) && dlsym(handle, rr_later_functions[i]))
            found = rr_later_functions[i];
    if (handle)
        dlclose(handle);
    dlerror(); /* The application must not read our failed searches as its own. */
    return found;
}

bool rr_mpi_is_newer(char *message, size_t size) {
    const char *library = rr_object_path(rr_find_next("PMPI_Init"));
    const char *unwrapped = unwrapped_function_of(library);
    if (unwrapped) {
        snprintf(message, size,
                 "the program's MPI (%s) is newer than the one that this libradixrank.so was built "
                 "for. It has %s, which would miss the order.\n" REBUILD,
                 library, unwrapped + 1);
        return true;
    }
    int major = 0;
    int minor = 0;
    RR_MPI(Get_version)(&major, &minor);
    if (major < MPI_VERSION || (major == MPI_VERSION && minor <= MPI_SUBVERSION))
        return false;
    snprintf(message, size,
             "this libradixrank.so was built for MPI %d.%d, but the program's library has MPI "
             "%d.%d, whose new functions would miss the order.\n" REBUILD,
             MPI_VERSION, MPI_SUBVERSION, major, minor);
    return true;
}
