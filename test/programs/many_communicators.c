/* Makes, uses and frees COUNT communicators, and then counts how many MPI can still hold at once,
 * up to 3000. With a second argument it uses each of those too, so that none is left for helpers.
 */
#include "common.h"

static int data[8192];

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int size = size_of(MPI_COMM_WORLD), rank = rank_in(MPI_COMM_WORLD), periodic[2] = {0, 0};
    int sizes[2] = {2, size / 2}, other = rank ^ 2, weight = 1;
    for (long i = strtol(argv[1], NULL, 10); i > 0; i--) {
        MPI_Comm comm;
        if (i % 3 == 0)
            MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periodic, 1, &comm);
        else if (i % 3 == 1)
            MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
        else
            MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &other, &weight, 1, &other, &weight,
                                           MPI_INFO_NULL, 1, &comm);
        MPI_Bcast(data, 1, MPI_INT, 0, comm);
        MPI_Comm_free(&comm);
    }
    static MPI_Comm held[3000];
    int count = 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    while (count < 3000 && MPI_Comm_dup(MPI_COMM_WORLD, &held[count]) == MPI_SUCCESS)
        count++;
    for (int i = 0; i < count && i < 200 && argc > 2; i++) {
        data[8191] = rank;
        EXPECT(MPI_Bcast(data, 8192, MPI_INT, 1, held[i]) == MPI_SUCCESS && data[8191] == 1);
    }
    if (rank == 0)
        printf("%d\n", count);
    while (count > 0)
        MPI_Comm_free(&held[--count]);
    MPI_Finalize();
    return 0;
}
