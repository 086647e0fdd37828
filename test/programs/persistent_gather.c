/* Prints the ranks as MPI_Allgather_init collects them, which is 0,1,2,... under any order. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    int *ranks = calloc(size, sizeof *ranks);
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Request request;
    MPI_Allgather_init(&rank, 1, MPI_INT, ranks, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_Request_free(&request);
#endif
    for (int i = 0; i < size && rank == 0; i++)
        printf("%d%c", ranks[i], i + 1 < size ? ',' : '\n');
    free(ranks);
    MPI_Finalize();
    return 0;
}
