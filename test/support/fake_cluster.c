/* A preload that shows radixrank's runtime, and nothing else, a cluster that is not there.
 *
 *   FAKE_HOSTS     each launcher rank's host, separated by blanks
 *   FAKE_CORES     each launcher rank's core, or range FIRST-LAST, likewise
 *   FAKE_MACHINE   every node's hardware, as an hwloc synthetic description or an XML file
 *   FAKE_LOG       a file that gets a line for each discovery, PMPI collective and pin; with it,
 *                  a pin only seems to succeed
 */
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void *word;

#define FROM_RUNTIME() from_runtime(__builtin_return_address(0))

static int is_in(const void *address, const char *library) {
    Dl_info info;
    return dladdr(address, &info) && strstr(info.dli_fname, library);
}

/* ASan wraps sched_getaffinity, so the real caller may be the next one up the stack. */
static int from_runtime(const void *caller) {
    if (is_in(caller, "libasan")) {
        void *stack[8];
        int depth = backtrace(stack, 8);
        for (int i = 0; i + 1 < depth; i++)
            if (stack[i] == caller)
                return is_in(stack[i + 1], "libradixrank-runtime");
    }
    return is_in(caller, "libradixrank-runtime");
}

static int launcher_rank(void) {
    const char *text = getenv("OMPI_COMM_WORLD_RANK");
    text = text ? text : getenv("PMI_RANK");
    return text ? (int)strtol(text, NULL, 10) : 0;
}

static const char *own_item(const char *variable) {
    const char *item = getenv(variable);
    for (int skip = launcher_rank(); item && skip > 0; skip--) {
        item = strchr(item, ' ');
        item += item ? 1 : 0;
    }
    return item;
}

static void log_event(const char *event) {
    const char *path = getenv("FAKE_LOG");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (fd >= 0) {
        dprintf(fd, "%s %d\n", event, launcher_rank());
        close(fd);
    }
}

int PMPI_Get_processor_name(char *name, int *length) {
    const char *host = FROM_RUNTIME() ? own_item("FAKE_HOSTS") : NULL;
    if (!host)
        return ((int (*)(char *, int *))dlsym(RTLD_NEXT, __func__))(name, length);
    *length = snprintf(name, 64, "%.*s", (int)strcspn(host, " "), host);
    return 0;
}

static char pinned_cores[32];

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *mask) {
    if (!FROM_RUNTIME() || !getenv("FAKE_LOG"))
        return ((__typeof__(&sched_setaffinity))dlsym(RTLD_NEXT, __func__))(pid, size, mask);
    int first = 0;
    while (!CPU_ISSET_S(first, size, mask))
        first++;
    snprintf(pinned_cores, sizeof pinned_cores, "%d-%d", first,
             first + CPU_COUNT_S(size, mask) - 1);
    if (pid == 0)
        log_event(pinned_cores);
    return 0;
}

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *mask) {
    const char *cores = !FROM_RUNTIME() ? NULL
                        : *pinned_cores ? pinned_cores
                                        : own_item("FAKE_CORES");
    if (!cores)
        return ((int (*)(pid_t, size_t, cpu_set_t *))dlsym(RTLD_NEXT, __func__))(pid, size, mask);
    char *end;
    long first = strtol(cores, &end, 10);
    long last = *end == '-' ? strtol(end + 1, NULL, 10) : first;
    CPU_ZERO_S(size, mask);
    for (long core = first; core <= last; core++)
        CPU_SET_S(core, size, mask);
    return 0;
}

static void *hwloc_function(const char *library, const char *prefix, const char *name) {
    char symbol[80];
    snprintf(symbol, sizeof symbol, "%shwloc_topology_%s", prefix, name);
    return dlsym(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), symbol);
}

static int load_topology(word topology, int is_ours, const char *library, const char *prefix) {
    const char *machine = getenv("FAKE_MACHINE");
    if (is_ours)
        log_event("discovery");
    if (is_ours && machine) {
        const char *setter = strstr(machine, ".xml") ? "set_xml" : "set_synthetic";
        ((int (*)(word, const char *))hwloc_function(library, prefix, setter))(topology, machine);
    }
    return ((int (*)(word))hwloc_function(library, prefix, "load"))(topology);
}

int hwloc_topology_load(word topology) {
    return load_topology(topology, FROM_RUNTIME(), "libhwloc.so.15", "");
}

/* The same function in the archive's own hwloc. */
int radixrank_private_hwloc_topology_load(word topology) {
    return load_topology(topology, FROM_RUNTIME(), "libradixrank-private-hwloc.so",
                         "radixrank_private_");
}

#define COLLECTIVE(name)                                                                           \
    int name(word a, word b, word c, word d, word e, word f, word g, word h, word i) {             \
        log_event("collective");                                                                   \
        return ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))(a, b, c, d, e, f, g, h, i);          \
    }
COLLECTIVE(PMPI_Allgather)
COLLECTIVE(PMPI_Allreduce)
COLLECTIVE(PMPI_Bcast)
COLLECTIVE(PMPI_Comm_split)
COLLECTIVE(PMPI_Gather)
COLLECTIVE(PMPI_Gatherv)
COLLECTIVE(PMPI_Iallreduce)
COLLECTIVE(PMPI_Scatter)
