/* Prints the callbacks that MPI_Finalize runs, in order. The first still uses the world.
 * With an argument, a request on the world is never freed. */
#include "common.h"

static int rank;

static int on_delete(MPI_Comm comm, int keyval, void *title, void *extra) {
    (void)keyval, (void)extra;
    int finalized;
    MPI_Finalized(&finalized);
    if (comm == MPI_COMM_SELF) {
        EXPECT(rank_in(MPI_COMM_WORLD) == rank);
        print_map(MPI_COMM_WORLD);
    } else {
        EXPECT(comm == MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%s, finalized %d\n", (const char *)title, finalized);
    return MPI_SUCCESS;
}

static void attach(MPI_Comm comm, const char *title) {
    int keyval;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &keyval, NULL);
    MPI_Comm_set_attr(comm, keyval, (void *)title);
    MPI_Comm_free_keyval(&keyval);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    rank = rank_in(MPI_COMM_WORLD);
    attach(MPI_COMM_WORLD, "world, set first");
    attach(MPI_COMM_SELF, "self");
    attach(MPI_COMM_WORLD, "world, set last");
    MPI_Request request;
    if (argc > 1)
        MPI_Send_init(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    EXPECT(MPI_Finalize() == MPI_SUCCESS);
    return 0;
}
