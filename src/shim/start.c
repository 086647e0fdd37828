#include "shim/start.h"

#include "shim/compatibility.h"
#include "shim/loader.h"
#include "shim/lookup.h"
#include "shim/message.h"
#include "shim/presence_check.h"
#include "shim/world.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

static atomic_bool world_started;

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

static void negotiate(MPI_Comm everyone, MPI_Comm *reordered) {
    int rank = 0;
    RR_MPI(Comm_rank)(everyone, &rank);
    struct rr_presence answers = rr_check_presence(everyone);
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

void rr_start(void) {
    if (!rr_has_real_mpi() || atomic_exchange(&world_started, true))
        return;
    MPI_Comm reordered = MPI_COMM_NULL;
    if (is_first_copy() && !was_spawned())
        negotiate(MPI_COMM_WORLD, &reordered);
    if (reordered != MPI_COMM_NULL)
        rr_world_adopt(reordered);
    rr_bind_all();
}

#if RR_HAS_MPI_4_CALLS
/* MPI_Session_init is local, so with nothing set it must not wait for the other processes. */
void rr_start_session(MPI_Session session) {
    static atomic_bool started;
    if (world_started || !rr_has_settings() || !is_first_copy() || atomic_exchange(&started, true))
        return;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm everyone = MPI_COMM_NULL;
    RR_MPI(Group_from_session_pset)(session, "mpi://WORLD", &group);
    RR_MPI(Comm_create_from_group)(group, "radixrank", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                                   &everyone);
    negotiate(everyone, NULL);
    RR_MPI(Comm_free)(&everyone);
    RR_MPI(Group_free)(&group);
    rr_bind_all();
}
#endif
