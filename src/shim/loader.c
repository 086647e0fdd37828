#include "shim/loader.h"

#include "shim/compatibility.h"
#include "shim/lookup.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

static const struct rr_runtime *_Atomic runtime;

/* Resolved at load, because a relative LD_PRELOAD means nothing after the program's chdir. */
static char own_path[PATH_MAX];

__attribute__((constructor)) static void remember_own_path(void) {
    const char *path = rr_object_path(own_path);
    if (path[0] == '/' || !realpath(path, own_path))
        snprintf(own_path, sizeof own_path, "%s", path);
}

const struct rr_runtime *rr_load_runtime(char *problem, size_t size) {
    if (runtime || rr_mpi_is_newer(problem, size))
        return runtime;
    char folder[PATH_MAX];
    char path[PATH_MAX + 32];
    char *slash = realpath(own_path, folder) ? strrchr(folder, '/') : NULL;
    snprintf(path, sizeof path, "%.*s/libradixrank-runtime.so", slash ? (int)(slash - folder) : 1,
             slash ? folder : ".");
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *entry = library ? dlsym(library, NAME_OF(RR_RUNTIME_OPEN)) : NULL;
    static const struct rr_services services = {rr_mpi_function, rr_mpi_variable};
    if (entry)
        runtime = ((__typeof__(&RR_RUNTIME_OPEN))entry)(&services);
    else
        snprintf(problem, size,
                 "cannot load the runtime library: %s\n"
                 "Keep libradixrank-runtime.so beside libradixrank.so, and hwloc, libconfig and "
                 "libyaml where every node finds them.",
                 dlerror());
    return runtime;
}

void *rr_hook(const char *name) {
    const struct rr_runtime *loaded = runtime;
    return loaded ? loaded->hook(name + (name[0] == 'P')) : NULL;
}
