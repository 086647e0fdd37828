/* A preload that puts the monotonic clock of the command radixrank, and of nothing that it starts,
 * a day ahead once the file FAKE_CLOCK exists. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int is_ahead(void) {
    const char *path = getenv("FAKE_CLOCK");
    return path && strcmp(program_invocation_short_name, "radixrank") == 0 &&
           access(path, F_OK) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *time) {
    static int (*next)(clockid_t, struct timespec *);
    if (!next)
        next = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, __func__);
    int status = next(clock, time);
    if (status == 0 && clock == CLOCK_MONOTONIC && is_ahead())
        time->tv_sec += 24L * 60 * 60;
    return status;
}
