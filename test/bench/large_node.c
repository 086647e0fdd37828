/* A preload under which a job with more ranks than cores is recorded as one with a core for each.
 * Ranks that wait sleep, and so leave the cores to the one that is being profiled. */
#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

long sysconf(int name) {
    long (*next)(int) = (long (*)(int))dlsym(RTLD_NEXT, __func__);
    return name == _SC_NPROCESSORS_ONLN ? 64 : next(name);
}

int sched_yield(void) { return usleep(500); }
