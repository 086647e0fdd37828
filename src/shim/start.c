#include "shim/start.h"

#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/presence_check.h"
#include "shim/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* Held through a negotiation, so that no other thread sees the order half applied. Recursive,
 * since MPI may call our wrappers from within. It guards the flags. */
static pthread_mutex_t start_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool world_started;
static bool negotiated_in_session;
static bool has_session;

#define GOES_ON "\nThe job goes on in the launcher's order."

/* Of two copies of this library, only the first acts. */
static bool is_first_copy(void) {
    return rr_same_object(dlsym(RTLD_DEFAULT, "radixrank_version"), &world_started);
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

static bool only_warns(void) {
    const char *on_error = getenv("RADIXRANK_ON_ERROR");
    if (on_error && *on_error)
        return strcasecmp(on_error, "warn") == 0;
    return !rr_has_settings() || (is_set("RADIXRANK_LEARN") && !is_set("RADIXRANK_ORDER"));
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
    if (launched_as_first_rank())
        rr_say("%s%s", problem, only_warns() ? GOES_ON : "");
    else if (!only_warns())
        sleep(1); /* No rank may end the job before the message is out. */
    if (!only_warns())
        rr_end_job(1);
}

/* Collective: the first rank with a problem reports it, and rank 0's ON_ERROR holds for all. */
static bool all_ready(rr_word everyone, int rank, const char *problem) {
    int mine[2] = {*problem ? rank : INT_MAX, rank != 0 || only_warns()};
    int least[2];
    RR_PMPI(Allreduce)((rr_word)mine, least, 2, rr_mpi.int_type, rr_mpi.min, everyone);
    if (least[0] == INT_MAX)
        return true;
    if (least[0] == rank)
        rr_say("%s%s", problem, least[1] ? GOES_ON : "");
    RR_PMPI(Barrier)(everyone); /* No rank may end the job before the message is out. */
    if (!least[1])
        rr_end_job(1);
    return false;
}

/* A spawned job's ranks must agree with its parent's intercommunicator. */
static bool was_spawned(void) {
    rr_word parent = 0;
    RR_PMPI(Comm_get_parent)((rr_word)&parent);
    return rr_handle_at(&parent) != rr_mpi.comm_null;
}

static void negotiate(rr_word everyone, struct rr_presence answers, void *reordered) {
    int rank = 0;
    RR_PMPI(Comm_rank)(everyone, &rank);
    if (!answers.settings && !answers.linked)
        return;
    char problem[1024] = "";
    const struct rr_runtime *runtime = rr_load_runtime(problem, sizeof problem);
    if (!all_ready(everyone, rank, problem) || !runtime)
        return;
    int status = runtime->start(everyone, answers.linked, has_session, reordered);
    if (status != 0)
        rr_end_job(status);
}

static void negotiate_in_session(rr_word everyone, struct rr_presence answers) {
    negotiated_in_session = true;
    negotiate(everyone, answers, NULL);
}

static void start_world(void) {
    world_started = true;
    rr_word reordered = 0;
    rr_store_handle(&reordered, rr_mpi.comm_null);
    if (is_first_copy() && !was_spawned())
        negotiate(rr_mpi.comm_world,
                  rr_check_presence(negotiated_in_session ? NULL : negotiate_in_session),
                  &reordered);
    if (rr_handle_at(&reordered) != rr_mpi.comm_null)
        rr_world_adopt(rr_handle_at(&reordered));
    rr_bind_all();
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

/* Only such a setting shows that the other processes will negotiate too. A process that cannot
 * load the runtime takes part, so that the problem is reported. */
static bool has_shared_setting(void) {
    if (!rr_has_settings())
        return false;
    char problem[1024];
    const struct rr_runtime *runtime = rr_load_runtime(problem, sizeof problem);
    return !runtime || runtime->has_shared_setting();
}

static void need_order(rr_word session) {
    static bool started;
    if (rr_mpi_abi() == RR_UNKNOWN_ABI || rr_handle_in(session) == rr_mpi.session_null)
        return;
    pthread_mutex_lock(&start_mutex);
    if (!started && !world_started && is_first_copy() && has_shared_setting()) {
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

void rr_before_listing_sets(rr_word session) { need_order(session); }

void rr_before_describing_set(rr_word session, rr_word name) {
    if (is_our_set((const char *)name))
        need_order(session);
}

void rr_before_group_of_set(rr_word session, rr_word name) {
    const char *text = (const char *)name;
    if (is_our_set(text) || (text && strcasecmp(text, "mpi://WORLD") == 0))
        need_order(session);
}
