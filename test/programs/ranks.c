/* Prints the map, after checking that every kind of traffic reaches the process that it names. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD);
    int size = size_of(MPI_COMM_WORLD);
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;

    int got = -1;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    MPI_Send(&rank, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, &status);
    EXPECT(got == previous && status.MPI_SOURCE == previous);

    int one = 1;
    MPI_Scan(&one, &got, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT(got == rank + 1);

    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
