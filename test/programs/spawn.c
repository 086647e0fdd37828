/* Spawns as many children as there are parents; ranks must agree across the intercommunicator. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    MPI_Comm other;
    MPI_Comm_get_parent(&other);
    int is_parent = other == MPI_COMM_NULL;
    if (is_parent) /* argv holds the children's command line, so that they get the preload too */
        MPI_Comm_spawn(argv[1], argv + 2, size_of(MPI_COMM_WORLD), MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                       &other, MPI_ERRCODES_IGNORE);
    else
        EXPECT(rank == launcher_rank());
    int partner;
    MPI_Sendrecv(&rank, 1, MPI_INT, rank, 0, &partner, 1, MPI_INT, rank, 0, other,
                 MPI_STATUS_IGNORE);
    EXPECT(rank_in(other) == rank && partner == rank);
    MPI_Comm_disconnect(&other);
    if (is_parent)
        print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
