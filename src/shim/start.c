#include "shim/start.h"

#include "radixrank.h"
#include "shim/compatibility.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/roll_call.h"
#include "shim/runtime_abi.h"
#include "shim/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

typedef __typeof__(&RR_RUNTIME_START) runtime_start;

RR_EXPORT const char *radixrank_version(void) { return PACKAGE_VERSION; }

/* Resolved at load, because a relative LD_PRELOAD means nothing after the program's chdir. */
static char own_path[PATH_MAX];

__attribute__((constructor)) static void remember_own_path(void) {
    const char *path = rr_object_path(own_path);
    if (path[0] == '/' || !realpath(path, own_path))
        snprintf(own_path, sizeof own_path, "%s", path);
}

static runtime_start load_runtime(char *problem, size_t size) {
    char folder[PATH_MAX];
    char path[PATH_MAX + 32];
    char *slash = realpath(own_path, folder) ? strrchr(folder, '/') : NULL;
    snprintf(path, sizeof path, "%.*s/libradixrank-runtime.so", slash ? (int)(slash - folder) : 1,
             slash ? folder : ".");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *start = library ? dlsym(library, NAME_OF(RR_RUNTIME_START)) : NULL;
    if (!start)
        snprintf(problem, size,
                 "cannot load the runtime library: %s\n"
                 "Keep libradixrank-runtime.so beside libradixrank.so, and hwloc and libconfig "
                 "where every node finds them.",
                 dlerror());
    return (runtime_start)start;
}

/* Collective: the first rank with a problem reports it, and rank 0's ON_ERROR holds for all. */
static bool all_ready(int rank, const char *problem) {
    const char *on_error = getenv("RADIXRANK_ON_ERROR");
    bool warn = on_error && strcasecmp(on_error, "warn") == 0;
    int mine[2] = {*problem ? rank : INT_MAX, rank != 0 || warn};
    int least[2];
    RR_MPI(Allreduce)(mine, least, 2, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (least[0] == INT_MAX)
        return true;
    if (least[0] == rank)
        rr_say("%s%s", problem, least[1] ? "\nThe job goes on in the launcher's order." : "");
    RR_MPI(Barrier)(MPI_COMM_WORLD); /* No rank may end the job before the message is out. */
    if (!least[1])
        rr_end_job(1);
    return false;
}

static bool should_stay_out(void) {
    /* Of two copies of this library, only the first acts. */
    if (!rr_same_object(dlsym(RTLD_DEFAULT, "radixrank_version"), own_path))
        return true;
    /* A spawned job's ranks must agree with its parent's intercommunicator. */
    MPI_Comm parent;
    RR_MPI(Comm_get_parent)(&parent);
    return parent != MPI_COMM_NULL;
}

static void reorder(void) {
    int rank = 0;
    int size = 0;
    RR_MPI(Comm_rank)(MPI_COMM_WORLD, &rank);
    RR_MPI(Comm_size)(MPI_COMM_WORLD, &size);
    if (!rr_roll_call(rank, size))
        return;

    char problem[1024] = "";
    runtime_start start =
        rr_mpi_is_newer(problem, sizeof problem) ? NULL : load_runtime(problem, sizeof problem);
    if (!all_ready(rank, problem) || !start)
        return;

    static const struct rr_services services = {rr_mpi_function, rr_mpi_variable};
    MPI_Comm reordered = MPI_COMM_NULL;
    int status = start(&services, &reordered);
    if (status != 0)
        rr_end_job(status);
    if (reordered != MPI_COMM_NULL)
        rr_world_adopt(reordered);
}

void rr_start(void) {
    static atomic_flag started = ATOMIC_FLAG_INIT;
    if (!rr_has_real_mpi() || atomic_flag_test_and_set(&started))
        return;
    if (!should_stay_out())
        reorder();
    rr_bind_all();
}
