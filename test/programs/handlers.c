/* Error handlers on MPI_COMM_WORLD. With an argument, the job ends in that way instead. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#include "common.h"

#include <string.h>

#ifdef MPI_ABI_VERSION /* it lacks the functions that MPI 3 removed */
#define MPI_Errhandler_create MPI_Comm_create_errhandler
#define MPI_Errhandler_set MPI_Comm_set_errhandler
#define MPI_Errhandler_get MPI_Comm_get_errhandler
#endif

static int calls_on_world;
static int calls_elsewhere;

static void count(MPI_Comm *comm, int *code, ...) { /* NOLINT(readability-non-const-parameter) */
    EXPECT(*code != MPI_SUCCESS);
    ++*(*comm == MPI_COMM_WORLD ? &calls_on_world : &calls_elsewhere);
}

static void send_to_nobody(MPI_Comm comm) { MPI_Send(NULL, 0, MPI_INT, size_of(comm), 0, comm); }

static void check_handler(int deprecated) {
    MPI_Errhandler handler;
    MPI_Errhandler got;
    calls_on_world = calls_elsewhere = 0;
    (deprecated ? MPI_Errhandler_create : MPI_Comm_create_errhandler)(count, &handler);
    (deprecated ? MPI_Errhandler_set : MPI_Comm_set_errhandler)(MPI_COMM_WORLD, handler);
    (deprecated ? MPI_Errhandler_get : MPI_Comm_get_errhandler)(MPI_COMM_WORLD, &got);
    EXPECT(got == handler);
    MPI_Errhandler_free(&got);
    MPI_Errhandler_free(&handler);

    send_to_nobody(MPI_COMM_WORLD);
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
    EXPECT(calls_on_world == 2);

    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    send_to_nobody(copy);
    EXPECT(calls_on_world == 2 && calls_elsewhere == 1);
    MPI_Comm_free(&copy);

    /* An error that belongs to no communicator goes to the world's handler, or since MPI 4 to
     * that of MPI_COMM_SELF. */
#if defined OPEN_MPI && OMPI_MAJOR_VERSION >= 5
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
#endif
    MPI_Datatype type;
    /* MPICH 5 returns success once a handler has run. */
    EXPECT(MPI_Type_contiguous(-1, MPI_INT, &type) != MPI_SUCCESS || calls_on_world == 3);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    if (argc > 1 && rank_in(MPI_COMM_WORLD) == 1) {
        if (strcmp(argv[1], "abort") == 0)
            MPI_Abort(MPI_COMM_WORLD, 42);
        send_to_nobody(MPI_COMM_WORLD);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    check_handler(0);
    check_handler(1);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
