/* Takes the steps that its arguments name. A step written as "2:STEP" is for the launcher's rank 2
 * alone. */
#include "common.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
static MPI_Session session;
static int group_rank = -1;

static int rank_in_set(const char *name) {
    MPI_Group group;
    int rank;
    MPI_Group_from_session_pset(session, name, &group);
    MPI_Group_rank(group, &rank);
    MPI_Group_free(&group);
    return rank;
}

static void *ask_for_world(void *rank) {
    *(int *)rank = rank_in_set("mpi://WORLD");
    return NULL;
}

static void ask_from_threads(void) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    int ranks[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], NULL, ask_for_world, &ranks[i]) == 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        EXPECT(ranks[i] == ranks[0]);
    }
    group_rank = ranks[0];
}

static void open_session(void) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "thread_level", "MPI_THREAD_MULTIPLE");
    MPI_Session_init(info, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Info_free(&info);
}

static void meet_everyone(void) {
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "meet", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Barrier(comm);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
}

static void take(const char *step) {
    int count;
    MPI_Info info;
    if (!strcmp(step, "open")) {
        open_session();
    } else if (!strcmp(step, "close")) {
        MPI_Session_finalize(&session);
    } else if (!strcmp(step, "self")) {
        EXPECT(rank_in_set("mpi://SELF") == 0);
    } else if (!strcmp(step, "world")) {
        ask_for_world(&group_rank);
    } else if (!strcmp(step, "meet")) {
        meet_everyone();
    } else if (!strcmp(step, "bare-init")) {
        MPI_Init(NULL, NULL);
    } else if (!strcmp(step, "threads")) {
        ask_from_threads();
    } else if (!strcmp(step, "node")) {
        group_rank = rank_in_set("radixrank://node");
    } else if (!strcmp(step, "describe")) {
        MPI_Session_get_pset_info(session, "radixrank://node", &info);
        MPI_Info_free(&info);
    } else if (!strcmp(step, "list")) {
        MPI_Session_get_num_psets(session, MPI_INFO_NULL, &count);
    } else if (!strcmp(step, "print")) {
        printf("%d %d\n", launcher_rank(), group_rank);
    } else if (!strcmp(step, "init")) {
        MPI_Init(NULL, NULL);
        EXPECT(group_rank < 0 || group_rank == rank_in(MPI_COMM_WORLD));
        print_map(MPI_COMM_WORLD);
    } else if (!strcmp(step, "finalize")) {
        MPI_Finalize();
    } else {
        EXPECT(!strcmp(step, "stay"));
        pause();
    }
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        char *step = argv[i];
        if (!strchr(step, ':'))
            take(step);
        else if (strtol(step, &step, 10) == launcher_rank())
            take(step + 1);
    }
    return 0;
}
#else
int main(void) { return 77; }
#endif
