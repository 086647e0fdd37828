/* The ranks that have left a mark in the launcher's store form a tree. Reports go up it and the
 * verdict comes down, so a message goes only to a rank that is sure to take it.
 *
 * A launcher whose store we cannot reach gives all ranks the same variables. There every rank with
 * a setting takes part, and one that does not answer in time counts as missing. */
#include "shim/roll_call.h"

#include "shim/launcher_store.h"
#include "shim/loader.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/variables.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Each asks for more than the one before. */
enum { ASKS_NOTHING = 'a', ASKS_ANYTHING, ASKS_TO_LEARN, STATES_ORDER_OR_FEATURE = RR_LAST_MARK };

enum { FAN_OUT = 32, TAG = 32719, NOBODY = INT_MAX };

/* Of a subtree. Rank 0's is the verdict. */
struct report {
    int first_missing;
    int linked;
    int switched_off;
    int sent_at; /* seconds on the clock, modulo a day */
};

struct roll_call {
    int rank;
    int size;
    bool has_store;
    double timeout;
    double deadline; /* 0 for none */
    rr_session_negotiation *negotiate;
    struct report report;
    bool has_answered[FAN_OUT]; /* by child; of use only if there is a deadline */
};

/* 0 if this process takes no part. */
static char own_mark;
static bool is_asked; /* by its variables, or by the site config */

void rr_prepare_roll_call(bool in_session) {
    is_asked = rr_has_settings() || (!in_session && rr_site_may_watch());
    /* A process with a session may never call MPI_Init, so only a stated setting waits for it. */
    own_mark = rr_states_order_or_feature(rr_variables) ? STATES_ORDER_OR_FEATURE
               : in_session                             ? 0
               : rr_learns(rr_variables)                ? ASKS_TO_LEARN
               : is_asked || rr_is_linked()             ? ASKS_ANYTHING
                                                        : ASKS_NOTHING;
    if (own_mark)
        rr_store_offer(own_mark);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

enum { DAY = 86400 };
static int time_of_day(void) { return (int)(time(NULL) % DAY); }

static char mark_of(const struct roll_call *call, int rank) {
    if (!call->has_store || rank == call->rank)
        return own_mark;
    return rr_store_mark_of(rank, rank == 0 && !is_asked ? 0 : (int)call->timeout);
}

static void send_report(const struct roll_call *call, int rank) {
    struct report report = call->report;
    report.sent_at = time_of_day();
    RR_PMPI(Send)((rr_word)&report, 4, rr_mpi.int_type, rank, TAG, rr_mpi.comm_world);
}

static bool receive_report(struct roll_call *call, int rank, struct report *report) {
    rr_call probe = RR_PMPI(Iprobe);
    double start = now();
    for (int has_come = 0;;) {
        probe(rank, TAG, rr_mpi.comm_world, &has_come, rr_mpi.status_ignore);
        if (has_come)
            break;
        if (call->negotiate && now() > start + call->timeout) {
            double before = now();
            rr_meet_from_world(call->negotiate);
            call->negotiate = NULL;
            call->deadline += now() - before + call->timeout;
        } else if (call->deadline > 0 && now() > call->deadline) {
            return false;
        } else if (now() > start + 0.01) {
            usleep(200);
        }
    }
    RR_PMPI(Recv)((rr_word)report, 4, rr_mpi.int_type, rank, TAG, rr_mpi.comm_world,
                  rr_mpi.status_ignore);
    return true;
}

static void note_missing(struct roll_call *call, int rank) {
    if (rank < call->report.first_missing)
        call->report.first_missing = rank;
}

/* Visits the children of `parent`, and in place of one without a mark, its own children. */
static void each_child(struct roll_call *call, int parent, void (*visit)(struct roll_call *, int)) {
    long first = (long)parent * FAN_OUT + 1;
    for (long child = first; child < first + FAN_OUT && child < call->size; child++) {
        if (mark_of(call, (int)child)) {
            visit(call, (int)child);
        } else {
            note_missing(call, (int)child);
            each_child(call, (int)child, visit);
        }
    }
}

static void hear(struct roll_call *call, int child) {
    struct report heard;
    if (!receive_report(call, child, &heard)) {
        note_missing(call, child);
        return;
    }
    call->has_answered[(child - 1) % FAN_OUT] = true;
    /* A child that reported long before we came may have given up on us. */
    int age = (time_of_day() - heard.sent_at + DAY + DAY / 2) % DAY - DAY / 2;
    if (!call->has_store && age > call->timeout + 1)
        note_missing(call, child);
    note_missing(call, heard.first_missing);
    call->report.linked |= heard.linked;
    call->report.switched_off |= heard.switched_off;
}

static void tell(struct roll_call *call, int child) {
    if (call->deadline == 0 || call->has_answered[(child - 1) % FAN_OUT])
        send_report(call, child);
}

static int parent_of(int rank) { return (rank - 1) / FAN_OUT; }

static int depth_of(int rank) { return rank == 0 ? 0 : 1 + depth_of(parent_of(rank)); }

static bool has_cause_to_speak(void) {
    return own_mark > ASKS_ANYTHING || (rr_has_settings() && !rr_is_switched_off(rr_variables));
}

static void report_missing(const struct roll_call *call, int missing) {
    char message[512];
    snprintf(
        message, sizeof message,
        call->deadline > 0 && mark_of(call, missing)
            ? "rank %d of %d did not answer at MPI_Init.\nIt lacks LD_PRELOAD or the settings, "
              "or uses a session and did not call MPI_Init. If it is only slow to start, "
              "raise RADIXRANK_TIMEOUT."
            : "LD_PRELOAD has not reached rank %d of %d, or that rank starts with a "
              "session.\nPut `radixrank run --` before the launch line, which gets the "
              "library to all ranks that are not linked statically.",
        missing, call->size);
    if (!call->report.switched_off && rr_cannot_serve_ends_job())
        rr_abort_job(message, 1);
    if (has_cause_to_speak() && (call->rank == 0 || missing == 0))
        rr_say("warning: %s" RR_GOES_ON, message);
}

/* Of the ranks that ask for as much, the lowest speaks. */
static void report_lone_settings(const struct roll_call *call) {
    for (int rank = call->rank - 1; rank > 0; rank--)
        if (mark_of(call, rank) >= own_mark)
            return;
    char message[512];
    snprintf(message, sizeof message,
             "rank %d has settings, but they are unset on rank 0, or LD_PRELOAD has not reached "
             "that.\nPut `radixrank run --` before the launch line, which gets both to all ranks.",
             call->rank);
    if (rr_cannot_serve_ends_job())
        rr_abort_job(message, 2);
    rr_say("warning: %s" RR_GOES_ON, message);
}

static void go_through_tree(struct roll_call *call) {
    /* A parent outwaits its children, and all outwait rank 0's verdict. */
    if (call->deadline > 0)
        call->deadline += depth_of(call->size - 1) - depth_of(call->rank);
    each_child(call, call->rank, hear);
    if (call->rank == 0 && call->report.first_missing != NOBODY)
        report_missing(call, call->report.first_missing);
    if (call->rank != 0) {
        int parent = parent_of(call->rank);
        while (parent > 0 && !mark_of(call, parent))
            parent = parent_of(parent);
        send_report(call, parent);
        if (call->deadline > 0)
            call->deadline += call->timeout + 5;
        if (!receive_report(call, parent, &call->report)) {
            note_missing(call, parent);
            if (call->rank == 1)
                report_missing(call, parent);
        }
    }
    each_child(call, call->rank, tell);
}

bool rr_call_roll(rr_session_negotiation *negotiate, struct rr_job_facts *facts) {
    struct roll_call call = {.has_store = rr_store_open(),
                             .report = {.first_missing = NOBODY,
                                        .linked = rr_is_linked(),
                                        .switched_off = rr_is_switched_off(rr_variables)}};
    RR_PMPI(Comm_rank)(rr_mpi.comm_world, &call.rank);
    RR_PMPI(Comm_size)(rr_mpi.comm_world, &call.size);
    call.timeout = rr_timeout_seconds(call.size);
    /* Without a store a message might reach a rank that lacks the library. A site config alone does
     * not justify that. */
    if (!own_mark || (!call.has_store && call.size > 1 && !rr_has_settings()))
        return false;
    char first = mark_of(&call, 0);
    if (first <= ASKS_NOTHING && own_mark > ASKS_ANYTHING) {
        report_lone_settings(&call); /* the store stays open for higher ranks, which look at us */
        return false;
    }
    if (first > ASKS_NOTHING) {
        bool may_be_in_session = first == STATES_ORDER_OR_FEATURE;
        if (may_be_in_session || !call.has_store)
            call.deadline = now() + call.timeout;
        if (may_be_in_session && call.has_store && RR_PMPI(Session_init) &&
            rr_cannot_serve_ends_job())
            call.negotiate = negotiate;
        go_through_tree(&call);
    }
    rr_store_close();
    *facts = (struct rr_job_facts){.linked = call.report.linked,
                                   .switched_off = call.report.switched_off};
    return first > ASKS_NOTHING && call.report.first_missing == NOBODY;
}
