#include "shim/session_meeting.h"

#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/variables.h"
#include "shim/watchdog.h"

#include <stdio.h>

/* Lower ranks give up first, so that one message ends the job. */
static double extra_seconds(int rank) { return rank == 0 ? 0 : 2 + 0.5 * (rank < 40 ? rank : 40); }

/* Only this library uses the tag, so the communicator itself shows that every process has it. No
 * request may be tested here: in a session of one process, MPICH 4.0 never starts its network, and
 * crashes when it polls it. False if the communicator cannot be made. */
static bool meet(rr_word world, double seconds, const char *message_if_late,
                 rr_session_negotiation *negotiate) {
    struct rr_watchdog watchdog;
    if (!rr_watchdog_start(&watchdog, seconds, message_if_late))
        return false;
    rr_word made = 0;
    int mine[2] = {rr_is_switched_off(rr_variables), rr_is_linked()};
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
    negotiate(everyone, (struct rr_job_facts){.linked = sums[1] > 0, .switched_off = sums[0] > 0});
    rr_free_handle(RR_PMPI(Comm_free), everyone);
    return true;
}

void rr_meet_in_session(rr_word world, rr_session_negotiation *negotiate) {
    int rank = 0;
    int size = 0;
    RR_PMPI(Group_rank)(world, &rank);
    RR_PMPI(Group_size)(world, &size);
    /* Ranks that are in MPI_Init come only after their own timeout. */
    double timeout = 3 * rr_timeout_seconds(size);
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
                     "variables.",
                     1);
}

void rr_meet_from_world(rr_session_negotiation *negotiate) {
    int rank = 0;
    int size = 0;
    RR_PMPI(Comm_rank)(rr_mpi.comm_world, &rank);
    RR_PMPI(Comm_size)(rr_mpi.comm_world, &size);
    static const char message[] =
        "some ranks have started MPI, but neither called MPI_Init nor asked a session for "
        "mpi://WORLD.\nIf they are only slow to get there, raise RADIXRANK_TIMEOUT.";
    rr_word session = 0;
    rr_word group = 0;
    if (RR_PMPI(Session_init)(rr_mpi.info_null, rr_mpi.errors_return, &session) != RR_MPI_SUCCESS ||
        RR_PMPI(Group_from_session_pset)(rr_handle_at(&session), "mpi://WORLD", &group) !=
            RR_MPI_SUCCESS ||
        !meet(rr_handle_at(&group), rr_timeout_seconds(size) + extra_seconds(rank), message,
              negotiate))
        rr_abort_job(message, 1);
    RR_PMPI(Group_free)((rr_word)&group);
    RR_PMPI(Session_finalize)((rr_word)&session);
}
