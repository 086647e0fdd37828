#include "shim/watchdog.h"

#include "abi/thread_stack.h"
#include "shim/message.h"

#include <signal.h>

static void *watch(void *data) {
    struct rr_watchdog *watchdog = data;
    pthread_mutex_lock(&watchdog->mutex);
    int status = 0;
    while (!watchdog->stopped && status == 0)
        status = pthread_cond_timedwait(&watchdog->changed, &watchdog->mutex, &watchdog->deadline);
    if (!watchdog->stopped)
        rr_abort_job(watchdog->message, 1);
    pthread_mutex_unlock(&watchdog->mutex);
    return NULL;
}

bool rr_watchdog_start(struct rr_watchdog *watchdog, double seconds, const char *message) {
    *watchdog = (struct rr_watchdog){.message = message, .mutex = PTHREAD_MUTEX_INITIALIZER};
    struct timespec *deadline = &watchdog->deadline;
    clock_gettime(CLOCK_MONOTONIC, deadline);
    double later = (double)deadline->tv_nsec * 1e-9 + (seconds < 1e9 ? seconds : 1e9);
    deadline->tv_sec += (time_t)later;
    deadline->tv_nsec = (long)((later - (double)(time_t)later) * 1e9);

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->changed, &attributes);
    pthread_condattr_destroy(&attributes);

    /* The program's signals must not be delivered to our thread, which inherits this mask. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_attr_t with_room;
    pthread_attr_init(&with_room);
    pthread_attr_setstacksize(&with_room, rr_thread_local_bytes() + RR_STACK_BYTES);
    bool started = pthread_create(&watchdog->thread, &with_room, watch, watchdog) == 0;
    pthread_attr_destroy(&with_room);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!started)
        pthread_cond_destroy(&watchdog->changed);
    return started;
}

void rr_watchdog_stop(struct rr_watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->mutex);
    watchdog->stopped = true;
    pthread_cond_signal(&watchdog->changed);
    pthread_mutex_unlock(&watchdog->mutex);
    pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->changed);
}
