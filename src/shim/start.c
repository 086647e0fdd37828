#include "shim/start.h"

#include "shim/deep_binding.h"
#include "shim/helper_process.h"
#include "shim/launcher_store.h"
#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/roll_call.h"
#include "shim/variables.h"
#include "shim/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Held through a negotiation, so that no other thread sees the order half applied. Recursive,
 * since MPI may call our wrappers from within. It guards the flags. */
static pthread_mutex_t start_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool world_started;
static bool negotiated_in_session;
static bool has_session;
static uint64_t open_files;

/* Of two copies of this library, only the first acts. */
static bool is_first_copy(void) {
    return rr_same_object(rr_libc_dlsym()(RTLD_DEFAULT, "radixrank_version"), &world_started);
}

static bool launched_as_first_rank(void) {
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                            "PALS_RANKID", "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i]);
        if (rank && *rank)
            return strtol(rank, NULL, 10) == 0;
    }
    return true;
}

/* We have no handle of this MPI, so the ranks cannot agree on anything, nor ask for their number.
 */
static void decline_unknown_mpi(void) {
    static bool declined;
    if (declined || !rr_has_settings() || !is_first_copy())
        return;
    declined = true;
    char problem[1024];
    rr_describe_unknown_mpi(problem, sizeof problem);
    bool ends_job = rr_cannot_serve_ends_job();
    if (launched_as_first_rank())
        rr_say("%s%s", problem, ends_job ? "" : RR_GOES_ON);
    else if (ends_job)
        sleep(1); /* No rank may end the job before the message is out. */
    if (ends_job)
        rr_end_job(1);
}

/* Collective: the first rank with a problem reports it, and rank 0's ON_ERROR holds for all. */
static bool all_ready(rr_word everyone, struct rr_job_facts facts, const char *problem) {
    int rank = 0;
    RR_PMPI(Comm_rank)(everyone, &rank);
    int mine = *problem ? rank : INT_MAX;
    int first = 0;
    RR_PMPI(Allreduce)((rr_word)&mine, &first, 1, rr_mpi.int_type, rr_mpi.min, everyone);
    if (first == INT_MAX)
        return true;
    int may_go_on = rank != 0 || facts.switched_off || !rr_cannot_serve_ends_job();
    int goes_on = 0;
    RR_PMPI(Allreduce)((rr_word)&may_go_on, &goes_on, 1, rr_mpi.int_type, rr_mpi.min, everyone);
    /* A job that only the site config asks about has no use for the message. */
    if (first == rank && (rr_has_settings() || facts.linked || rank != 0))
        rr_say("%s%s", problem, goes_on ? RR_GOES_ON : "");
    RR_PMPI(Barrier)(everyone); /* No rank may end the job before the message is out. */
    if (!goes_on)
        rr_end_job(1);
    return false;
}

/* A spawned job's ranks must agree with its parent's intercommunicator. */
static bool was_spawned(void) {
    rr_word parent = 0;
    RR_PMPI(Comm_get_parent)((rr_word)&parent);
    return rr_handle_at(&parent) != rr_mpi.comm_null;
}

static bool is_alone(rr_word everyone) {
    int size = 0;
    RR_PMPI(Comm_size)(everyone, &size);
    return size == 1;
}

static void negotiate(rr_word everyone, struct rr_job_facts facts, void *reordered) {
    if (is_alone(everyone) && rr_is_helper_of_rank())
        return;
    char problem[1024] = "";
    const struct rr_runtime *runtime = rr_load_runtime(problem, sizeof problem);
    if (!all_ready(everyone, facts, problem) || !runtime)
        return;
    facts.has_session = has_session;
    facts.open_files = open_files;
    int status = runtime->start(everyone, facts, reordered);
    if (status != 0)
        rr_end_job(status);
    rr_undo_deep_binding();
}

static void negotiate_in_session(rr_word everyone, struct rr_job_facts facts) {
    negotiated_in_session = true;
    negotiate(everyone, facts, NULL);
}

static void start_world(void) {
    world_started = true;
    rr_word reordered = 0;
    rr_store_handle(&reordered, rr_mpi.comm_null);
    struct rr_job_facts facts;
    if (was_spawned()) {
        rr_store_open();
        rr_store_close();
    } else if (rr_call_roll(negotiated_in_session ? NULL : negotiate_in_session, &facts)) {
        negotiate(rr_mpi.comm_world, facts, &reordered);
    }
    if (rr_handle_at(&reordered) != rr_mpi.comm_null)
        rr_world_adopt(rr_handle_at(&reordered));
    rr_bind_all();
    char problem[1024];
    if (rr_has_runtime())
        rr_load_runtime(problem, sizeof problem)->program_begins();
}

void rr_before_start(bool in_session) {
    static bool is_prepared;
    if (rr_mpi_abi() == RR_UNKNOWN_ABI || !is_first_copy())
        return;
    pthread_mutex_lock(&start_mutex);
    if (!is_prepared) {
        is_prepared = true;
        struct stat status;
        for (int fd = 0; fd < 64; fd++)
            if (fstat(fd, &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
                open_files |= (uint64_t)1 << fd;
        rr_prepare_roll_call(in_session);
    }
    pthread_mutex_unlock(&start_mutex);
}

void rr_start(void) {
    if (!rr_mpi_library())
        return;
    pthread_mutex_lock(&start_mutex);
    if (rr_mpi_abi() == RR_UNKNOWN_ABI)
        decline_unknown_mpi();
    else if (!world_started)
        start_world();
    pthread_mutex_unlock(&start_mutex);
}

/* A wrapper that bound itself while another thread negotiates could overwrite its hook. */
void rr_session_opened(void) {
    if (!rr_mpi_library())
        return;
    pthread_mutex_lock(&start_mutex);
    if (rr_mpi_abi() == RR_UNKNOWN_ABI)
        decline_unknown_mpi();
    else if (!has_session && !world_started && rr_has_settings())
        rr_bind_all();
    has_session = true;
    pthread_mutex_unlock(&start_mutex);
}

/* Only a setting that all must have alike shows that the other processes will negotiate too. A
 * program that names none of our sets waits only for one that may end its job, since no wait in a
 * session can be given up. A process that cannot load the runtime takes part, so that the problem
 * is reported. */
static bool may_wait_for_order(bool names_our_set) {
    if (!names_our_set)
        return rr_states_order(rr_variables) ||
               (rr_states_order_or_feature(rr_variables) && rr_cannot_serve_ends_job());
    if (!rr_has_settings())
        return false;
    char problem[1024];
    const struct rr_runtime *runtime = rr_load_runtime(problem, sizeof problem);
    return !runtime || runtime->has_shared_setting();
}

static void need_order(rr_word session, bool names_our_set) {
    static bool started;
    if (rr_mpi_abi() == RR_UNKNOWN_ABI || rr_handle_in(session) == rr_mpi.session_null)
        return;
    pthread_mutex_lock(&start_mutex);
    if (!started && !world_started && is_first_copy() && may_wait_for_order(names_our_set)) {
        rr_word world = 0;
        started = true;
        if (RR_PMPI(Group_from_session_pset)(session, "mpi://WORLD", &world) == RR_MPI_SUCCESS) {
            rr_meet_in_session(rr_handle_at(&world), negotiate_in_session);
            RR_PMPI(Group_free)((rr_word)&world);
            rr_bind_all();
        } else {
            started = false;
        }
    }
    pthread_mutex_unlock(&start_mutex);
}

static bool is_our_set(const char *name) {
    static const char prefix[] = "radixrank://";
    return name && strncasecmp(name, prefix, sizeof prefix - 1) == 0;
}

void rr_before_listing_sets(rr_word session) { need_order(session, false); }

void rr_before_describing_set(rr_word session, rr_word name) {
    if (is_our_set((const char *)name))
        need_order(session, true);
}

void rr_before_group_of_set(rr_word session, rr_word name) {
    const char *text = (const char *)name;
    if (is_our_set(text) || (text && strcasecmp(text, "mpi://WORLD") == 0))
        need_order(session, is_our_set(text));
}
