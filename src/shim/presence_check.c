#include "shim/presence_check.h"

#include "shim/lookup.h"
#include "shim/message.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

bool rr_has_settings(void) {
    static const char prefix[] = "RADIXRANK_";
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncasecmp(*entry, prefix, sizeof prefix - 1) == 0 && equals && equals[1])
            return true;
    }
    return false;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A value that is no number is reported later, with the other settings. */
static double timeout_seconds(int size) {
    const char *text = getenv("RADIXRANK_TIMEOUT");
    long stated = text ? strtol(text, NULL, 10) : 0;
    return stated > 0 ? (double)stated : 20 + size / 500.0;
}

struct rr_presence rr_check_presence(MPI_Comm everyone) {
    int rank = 0;
    int size = 0;
    RR_MPI(Comm_rank)(everyone, &rank);
    RR_MPI(Comm_size)(everyone, &size);

    /* Non-blocking, so that it can time out and cannot match a blocking collective of a rank that
     * has gone on without us. */
    int mine[3] = {1, rr_has_settings(), rr_is_linked()};
    int sums[3] = {0, 0, 0};
    MPI_Request request;
    RR_MPI(Iallreduce)(mine, sums, 3, MPI_INT, MPI_SUM, everyone, &request);

    /* Lower ranks give up first, so that one message ends the job. */
    double timeout = timeout_seconds(size);
    double turn = rank == 0 ? 0 : 2 + 0.5 * (rank < 40 ? rank : 40);
    double start = now();
    int (*test)(MPI_Request *, int *, MPI_Status *) = RR_MPI(Test);
    int done = 0;
    while (test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) {
        double waited = now() - start;
        if (waited > timeout + turn)
            break;
        if (waited > 0.01)
            usleep(200);
    }
    if (done && sums[0] == size)
        return (struct rr_presence){sums[1] > 0, sums[2] > 0};

    rr_say("some ranks did not answer at MPI_Init within %.0f s: LD_PRELOAD has not reached all "
           "%d.\nSet it on the launch line: mpiexec -n %d env LD_PRELOAD=... PROGRAM. If the "
           "ranks are only slow to start, raise RADIXRANK_TIMEOUT.",
           timeout, size, size);
    usleep(200000); /* The launcher forwards the message before the abort overtakes it. */
    RR_MPI(Abort)(everyone, 1);
    _exit(1);
}
