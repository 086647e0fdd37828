/* Starts with calls that would meet any message of ours, and prints the map if they come out right.
 */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    int from = -1, sum = 0, is_more_waiting = 0;
    MPI_Request requests[2];
    MPI_Irecv(&from, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    MPI_Status statuses[2];
    MPI_Waitall(2, requests, statuses);
    EXPECT(from == (rank + size - 1) % size && sum == size * (size - 1) / 2);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &is_more_waiting, MPI_STATUS_IGNORE);
    EXPECT(!is_more_waiting);
    print_map(MPI_COMM_WORLD);
    if (argc > 1 && rank == size - 1) /* a helper, with none of the launcher's variables */
        EXPECT(system(argv[1]) == 0); /* NOLINT(cert-env33-c,bugprone-command-processor) */
    MPI_Finalize();
    return 0;
}
