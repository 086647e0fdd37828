/* Persistent collectives, which Open MPI 4 has as an extension, agree with the ranks. */
#include "common.h"

#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
#include <mpi-ext.h>
#define MPI_Allgather_init MPIX_Allgather_init
#define MPI_Bcast_init MPIX_Bcast_init
#endif

static void run_once(MPI_Request *request) {
    MPI_Start(request);
    MPI_Wait(request, MPI_STATUS_IGNORE); // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
    MPI_Request_free(request);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    int *ranks = calloc(size, sizeof *ranks);
    MPI_Request request;
    MPI_Allgather_init(&rank, 1, MPI_INT, ranks, 1, MPI_INT, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
    run_once(&request);
    for (int i = 0; i < size; i++)
        EXPECT(ranks[i] == i);
    free(ranks);

    int sender = rank;
    MPI_Bcast_init(&sender, 1, MPI_INT, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    run_once(&request);
    EXPECT(sender == 1);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
