/* Functions with the names of our dependencies' functions, as a program's own copies have. Each
 * ends the process if radixrank calls it. Others' calls are passed on, since MPI uses hwloc too. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef long word_function(long, long, long, long, long, long);

static word_function *next_unless_ours(const char *name, const void *caller) {
    Dl_info info;
    if (dladdr(caller, &info) && strstr(info.dli_fname, "/libradixrank")) {
        fprintf(stderr, "%s called the program's %s\n", info.dli_fname, name);
        _exit(3);
    }
    return (word_function *)dlsym(RTLD_NEXT, name);
}

#define NAMESAKE(name)                                                                             \
    long name(long a, long b, long c, long d, long e, long f) {                                    \
        word_function *next = next_unless_ours(#name, __builtin_return_address(0));                \
        return next ? next(a, b, c, d, e, f) : -1;                                                 \
    }

NAMESAKE(hwloc_get_api_version)
NAMESAKE(hwloc_topology_init)
NAMESAKE(hwloc_bitmap_alloc)
NAMESAKE(config_init)
NAMESAKE(config_read_string)
NAMESAKE(config_setting_add)
NAMESAKE(yaml_parser_initialize)
NAMESAKE(yaml_parser_parse)
NAMESAKE(METIS_PartGraphKway)
NAMESAKE(METIS_PartGraphRecursive)
