/* A preload that counts what the wrappers must not do. It reports the allocations, locks and
 * symbol searches made between the program's calls of count_calls(1) and count_calls(0). */
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

static __thread int counting __attribute__((tls_model("initial-exec")));
static int events;

void *__libc_malloc(size_t size); /* NOLINT(bugprone-reserved-identifier) */

int count_calls(int on) {
    counting = on;
    return events;
}

void *malloc(size_t size) {
    events += counting;
    return __libc_malloc(size);
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
    static int (*next)(pthread_mutex_t *);
    events += counting;
    if (!next)
        next = (int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, __func__);
    return next(mutex);
}

char *dlerror(void) { /* follows each of the shim's searches */
    static char *(*next)(void);
    events += counting;
    if (!next)
        next = (char *(*)(void))dlsym(RTLD_NEXT, __func__);
    return next();
}
