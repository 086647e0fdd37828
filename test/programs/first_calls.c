/* Prints what count_calls.so saw during the first calls of functions that need nothing of MPI. */
#include "common.h"

int count_calls(int on) __attribute__((weak));

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int value;
    count_calls(1);
    MPI_Comm_rank(MPI_COMM_WORLD, &value);
    MPI_Comm_test_inter(MPI_COMM_WORLD, &value);
    MPI_Send(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    int events = count_calls(0);

    /* No events would also be the figure of a preload that counts nothing. */
    count_calls(1);
    void *volatile block = malloc(1);
    EXPECT(count_calls(0) == events + 1);
    free(block);

    print_map(MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("%d events\n", events);
    MPI_Finalize();
    return 0;
}
