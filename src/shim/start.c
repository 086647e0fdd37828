#include "shim/start.h"

#include "shim/compatibility.h"
#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/presence_check.h"
#include "shim/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

/* Held through a negotiation, so that no other thread sees the order half applied. Recursive,
 * since MPI may call our wrappers from within. It guards the two flags. */
static pthread_mutex_t start_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static bool world_started;
static bool negotiated_in_session;

/* Collective: the first rank with a problem reports it, and rank 0's ON_ERROR holds for all. */
static bool all_ready(MPI_Comm everyone, int rank, const char *problem) {
    const char *on_error = getenv("RADIXRANK_ON_ERROR");
    bool warn = (on_error && strcasecmp(on_error, "warn") == 0) || !rr_has_settings();
    int mine[2] = {*problem ? rank : INT_MAX, rank != 0 || warn};
    int least[2];
    RR_MPI(Allreduce)(mine, least, 2, MPI_INT, MPI_MIN, everyone);
    if (least[0] == INT_MAX)
        return true;
    if (least[0] == rank)
        rr_say("%s%s", problem, least[1] ? "\nThe job goes on in the launcher's order." : "");
    RR_MPI(Barrier)(everyone); /* No rank may end the job before the message is out. */
    if (!least[1])
        rr_end_job(1);
    return false;
}

/* Of two copies of this library, only the first acts. */
static bool is_first_copy(void) {
    return rr_same_object(dlsym(RTLD_DEFAULT, "radixrank_version"), &world_started);
}

/* A spawned job's ranks must agree with its parent's intercommunicator. */
static bool was_spawned(void) {
    MPI_Comm parent;
    RR_MPI(Comm_get_parent)(&parent);
    return parent != MPI_COMM_NULL;
}

static void negotiate(MPI_Comm everyone, struct rr_presence answers, MPI_Comm *reordered) {
    int rank = 0;
    RR_MPI(Comm_rank)(everyone, &rank);
    if (!answers.settings && !answers.linked)
        return;
    char problem[1024] = "";
    const struct rr_runtime *runtime = rr_load_runtime(problem, sizeof problem);
    if (!all_ready(everyone, rank, problem) || !runtime)
        return;
    int status = runtime->start(everyone, answers.linked, reordered);
    if (status != 0)
        rr_end_job(status);
}

static void negotiate_in_session(MPI_Comm everyone, struct rr_presence answers) {
    negotiated_in_session = true;
    negotiate(everyone, answers, NULL);
}

static void start_world(void) {
    world_started = true;
    MPI_Comm reordered = MPI_COMM_NULL;
    if (is_first_copy() && !was_spawned())
        negotiate(MPI_COMM_WORLD,
                  rr_check_presence(negotiated_in_session ? NULL : negotiate_in_session),
                  &reordered);
    if (reordered != MPI_COMM_NULL)
        rr_world_adopt(reordered);
    rr_bind_all();
}

void rr_start(void) {
    if (!rr_has_real_mpi())
        return;
    pthread_mutex_lock(&start_mutex);
    if (!world_started)
        start_world();
    pthread_mutex_unlock(&start_mutex);
}

#if RR_HAS_MPI_4_CALLS
/* A wrapper that bound itself while another thread negotiates could overwrite its hook. */
void rr_session_opened(void) {
    static bool bound;
    pthread_mutex_lock(&start_mutex);
    if (!bound && !world_started && rr_has_settings())
        rr_bind_all();
    bound = true;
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

static void need_order(MPI_Session session) {
    static bool started;
    if (session == MPI_SESSION_NULL)
        return;
    pthread_mutex_lock(&start_mutex);
    if (!started && !world_started && is_first_copy() && has_shared_setting()) {
        MPI_Group world = MPI_GROUP_NULL;
        started = true;
        if (RR_MPI(Group_from_session_pset)(session, "mpi://WORLD", &world) == MPI_SUCCESS) {
            rr_meet_in_session(world, negotiate_in_session);
            RR_MPI(Group_free)(&world);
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

void rr_before_listing_sets(MPI_Session session) { need_order(session); }

void rr_before_describing_set(MPI_Session session, const char *name) {
    if (is_our_set(name))
        need_order(session);
}

void rr_before_group_of_set(MPI_Session session, const char *name) {
    if (is_our_set(name) || (name && strcasecmp(name, "mpi://WORLD") == 0))
        need_order(session);
}
#endif
