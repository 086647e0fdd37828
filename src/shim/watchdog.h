/* Bounds a call of MPI that has no non-blocking form. */
#ifndef RADIXRANK_SHIM_WATCHDOG_H
#define RADIXRANK_SHIM_WATCHDOG_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

struct rr_watchdog {
    const char *message;
    struct timespec deadline;
    bool stopped;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_t thread;
};

/* Unless it is stopped in time, a thread says the message and aborts the job. False if no thread
 * can be started. */
bool rr_watchdog_start(struct rr_watchdog *watchdog, double seconds, const char *message);

void rr_watchdog_stop(struct rr_watchdog *watchdog);

#endif
