#include "shim/loader.h"

#include "abi/abis.h"
#include "abi/site_learning.h"
#include "shim/callbacks.h"
#include "shim/lookup.h"
#include "shim/mpi_library.h"
#include "shim/redirect.h"
#include "shim/unknown_functions.h"
#include "shim/variables.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct rr_runtime *_Atomic runtime;

/* Resolved at load, because a relative LD_PRELOAD means nothing after the program's chdir. */
static char own_path[PATH_MAX];

__attribute__((constructor)) static void remember_own_path(void) {
    const char *path = rr_object_path(own_path);
    if (path[0] == '/' || !realpath(path, own_path))
        snprintf(own_path, sizeof own_path, "%s", path);
}

#define REBUILD                                                                                    \
    "Use radixrank's binary archive, which serves every MPI, or add this MPI's compiler to the "   \
    "build: ./configure MPICC=\"... /path/to/its/mpicc\""

static void path_beside_library(const char *name, char *path, size_t size) {
    char folder[PATH_MAX];
    char *slash = realpath(own_path, folder) ? strrchr(folder, '/') : NULL;
    snprintf(path, size, "%.*s/%s", slash ? (int)(slash - folder) : 1, slash ? folder : ".", name);
}

bool rr_site_may_watch(void) {
    const char *stated = getenv("RADIXRANK_SITE_CONFIG");
    if (stated && *stated)
        return !rr_setting_is(rr_variables, "SITE_CONFIG", "none") &&
               rr_site_config_may_learn(stated);
    char path[2 * PATH_MAX];
    path_beside_library(SYSCONFDIR_FROM_LIBDIR "/radixrank.cfg", path, sizeof path);
    return rr_site_config_may_learn(path);
}

static const struct rr_runtime *open_runtime(char *problem, size_t size) {
    const char *mpi = rr_object_path(rr_mpi_library());
    char path[PATH_MAX + 64];
    char name[64];
    snprintf(name, sizeof name, "libradixrank-runtime-%s.so", rr_abi_name(rr_mpi_abi()));
    path_beside_library(name, path, sizeof path);
    if (access(path, F_OK) != 0) {
        snprintf(problem, size,
                 "the program's MPI (%.300s) has %s, and this installation has no runtime library "
                 "for it: there is no %.400s\n" REBUILD,
                 mpi, rr_abi_title(rr_mpi_abi()), path);
        return NULL;
    }
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *entry = library ? rr_libc_dlsym()(library, RR_NAME_OF(RR_RUNTIME_OPEN)) : NULL;
    if (!entry) {
        snprintf(problem, size,
                 "cannot load the runtime library: %s\n"
                 "Keep the files of an installation together, and hwloc, libconfig and libyaml "
                 "where every node finds them.",
                 dlerror());
        return NULL;
    }
    /* Calls with large counts would miss the hooks that the same calls on other ranks take. */
    if (!rr_libc_dlsym()(library, RR_NAME_OF(RR_LARGE_COUNTS_MARK)) &&
        rr_find_next(RR_LARGE_COUNTS_FUNCTION)) {
        snprintf(problem, size,
                 "the program's MPI (%.300s) has large counts, such as MPI_Send_c, and this "
                 "installation was built for one without.\n" REBUILD,
                 mpi);
        return NULL;
    }
    static const struct rr_services services = {.function = rr_find_next,
                                                .variable = rr_find_variable,
                                                .handler_calls = &rr_handler_calls,
                                                .intercept = rr_intercept,
                                                .variables = &rr_variables};
    return ((__typeof__(&RR_RUNTIME_OPEN))entry)(&services);
}

const struct rr_runtime *rr_load_runtime(char *problem, size_t size) {
    if (!runtime && !rr_has_unknown_function(problem, size))
        runtime = open_runtime(problem, size);
    dlerror(); /* The application must not read our failed searches as its own. */
    return runtime;
}

bool rr_cannot_serve_ends_job(void) {
    char problem[1024];
    bool has_config = rr_setting_is_on(rr_variables, "CONFIG") && rr_mpi_abi() != RR_UNKNOWN_ABI;
    const struct rr_runtime *loaded = has_config ? rr_load_runtime(problem, sizeof problem) : NULL;
    return loaded ? loaded->cannot_serve_ends_job() : rr_ends_job(rr_variables, RR_CANNOT_SERVE);
}

bool rr_has_runtime(void) { return runtime != NULL; }

void *rr_hook(const char *name) {
    const struct rr_runtime *loaded = runtime;
    return loaded ? loaded->hook(name + (name[0] == 'P')) : NULL;
}
