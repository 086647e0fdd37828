#include "shim/presence_check.h"

#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/watchdog.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

bool rr_has_settings(void) {
    static const char prefix[] = "RADIXRANK_";
    static const char site_config[] = "RADIXRANK_SITE_CONFIG=";
    for (char **entry = environ; entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (strncasecmp(*entry, prefix, sizeof prefix - 1) == 0 && equals && equals[1] &&
            strncasecmp(*entry, site_config, sizeof site_config - 1) != 0)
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

/* Lower ranks give up first, so that one message ends the job. */
static double extra_seconds(int rank) { return rank == 0 ? 0 : 2 + 0.5 * (rank < 40 ? rank : 40); }

static bool completes_within(rr_word *request, double seconds) {
    double start = now();
    rr_call test = RR_PMPI(Test);
    int done = 0;
    while (test((rr_word)request, &done, rr_mpi.status_ignore) == RR_MPI_SUCCESS && !done) {
        double waited = now() - start;
        if (waited > seconds)
            break;
        if (waited > 0.01)
            usleep(200);
    }
    return done;
}

/* Only this library uses the tag, so the communicator itself shows that every process has it. No
 * request may be tested here: in a session of one process, MPICH 4.0 never starts its network, and
 * crashes when it polls it. False if the communicator cannot be made. */
static bool meet(rr_word world, double seconds, const char *message_if_late,
                 rr_session_negotiation *negotiate) {
    struct rr_watchdog watchdog;
    if (!rr_watchdog_start(&watchdog, seconds, message_if_late))
        return false;
    rr_word made = 0;
    int mine[2] = {rr_has_settings(), rr_is_linked()};
    int sums[2] = {0, 0};
    bool met = RR_PMPI(Comm_create_from_group)(world, "radixrank.start", rr_mpi.info_null,
                                               rr_mpi.errors_return, &made) == RR_MPI_SUCCESS &&
               RR_PMPI(Allreduce)((rr_word)mine, sums, 2, rr_mpi.int_type, rr_mpi.sum,
                                  rr_handle_at(&made)) == RR_MPI_SUCCESS;
    rr_watchdog_stop(&watchdog);
    if (!met)
        return false;
    rr_word everyone = rr_handle_at(&made);
    RR_PMPI(Comm_set_errhandler)(everyone, rr_mpi.errors_are_fatal);
    negotiate(everyone, (struct rr_presence){.settings = sums[0] > 0, .linked = sums[1] > 0});
    rr_free_handle(RR_PMPI(Comm_free), everyone);
    return true;
}

void rr_meet_in_session(rr_word world, rr_session_negotiation *negotiate) {
    int rank = 0;
    int size = 0;
    RR_PMPI(Group_rank)(world, &rank);
    RR_PMPI(Group_size)(world, &size);
    /* Ranks that are in MPI_Init come only after their own timeout. */
    double timeout = 3 * timeout_seconds(size);
    char message[512];
    snprintf(message, sizeof message,
             "rank %d needs the order for a session's process sets, and some of the %d ranks did "
             "not answer within %.0f s.\nEvery rank must have LD_PRELOAD and the same settings, "
             "and must ask for the group of mpi://WORLD or call MPI_Init. If the ranks are only "
             "slow to get there, raise RADIXRANK_TIMEOUT.",
             rank, size, timeout);
    if (!meet(world, timeout + extra_seconds(rank), message, negotiate))
        rr_abort_job("cannot make a communicator of a session's mpi://WORLD, or the thread that "
                     "limits the wait for it.\nCall MPI_Init first, or unset the RADIXRANK_ "
                     "variables.");
}

static bool meet_in_own_session(double seconds, const char *message_if_late,
                                rr_session_negotiation *negotiate) {
    rr_word session = 0;
    rr_word group = 0;
    if (RR_PMPI(Session_init)(rr_mpi.info_null, rr_mpi.errors_return, &session) != RR_MPI_SUCCESS ||
        RR_PMPI(Group_from_session_pset)(rr_handle_at(&session), "mpi://WORLD", &group) !=
            RR_MPI_SUCCESS ||
        !meet(rr_handle_at(&group), seconds, message_if_late, negotiate))
        return false;
    RR_PMPI(Group_free)((rr_word)&group);
    RR_PMPI(Session_finalize)((rr_word)&session);
    return true;
}

struct rr_presence rr_check_presence(rr_session_negotiation *negotiate) {
    int rank = 0;
    int size = 0;
    RR_PMPI(Comm_rank)(rr_mpi.comm_world, &rank);
    RR_PMPI(Comm_size)(rr_mpi.comm_world, &size);

    /* Non-blocking, so that it can time out and cannot match a blocking collective of a rank that
     * has gone on without us. */
    int mine[3] = {1, rr_has_settings(), rr_is_linked()};
    int sums[3] = {0, 0, 0};
    rr_word request = 0;
    RR_PMPI(Iallreduce)((rr_word)mine, sums, 3, rr_mpi.int_type, rr_mpi.sum, rr_mpi.comm_world,
                        &request);

    double timeout = timeout_seconds(size);
    double last_wait = timeout + extra_seconds(rank);
    char message[512];
    snprintf(message, sizeof message,
             "some ranks did not answer at MPI_Init within %.0f s: LD_PRELOAD has not reached all "
             "%d.\nSet it on the launch line: mpiexec -n %d env LD_PRELOAD=... PROGRAM. If the "
             "ranks are only slow to start, raise RADIXRANK_TIMEOUT.",
             timeout, size, size);

    bool done = false;
    bool session_used = !negotiate;
    if (negotiate && RR_PMPI(Session_init)) {
        done = completes_within(&request, timeout);
        if (!done && !meet_in_own_session(last_wait, message, negotiate))
            rr_abort_job(message);
        session_used = !done;
    }
    if (session_used)
        snprintf(message, sizeof message,
                 "some of the %d ranks use a session and did not call MPI_Init within %.0f s of "
                 "the others.\nCall it on all ranks or on none. If the ranks are only slow to get "
                 "there, raise RADIXRANK_TIMEOUT.",
                 size, timeout);
    if (!(done || completes_within(&request, last_wait)) || sums[0] != size)
        rr_abort_job(message);
    return (struct rr_presence){.settings = sums[1] > 0, .linked = sums[2] > 0};
}
