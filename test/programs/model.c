/* Stands in for an application whose time depends on the placement, without taking any: it prints
 * the distance in launcher ranks between ranks r and r + 2, summed, as its "time". Under the order
 * that MISBEHAVE names, it does what its argument says: crash, hang or wrong. */
#include "common.h"

#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    const char *order = getenv("RADIXRANK_ORDER");
    const char *chosen = getenv("MISBEHAVE");
    const char *fault = argc > 1 && order && chosen && strcmp(order, chosen) == 0 ? argv[1] : "";
    int size = size_of(MPI_COMM_WORLD);
    int mine = launcher_rank();
    int *processes = calloc(size, sizeof *processes);
    MPI_Allgather(&mine, 1, MPI_INT, processes, 1, MPI_INT, MPI_COMM_WORLD);
    int distance = 0;
    for (int rank = 0; rank + 2 < size; rank++)
        distance += abs(processes[rank + 2] - processes[rank]);
    free(processes);
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("time %d\nenergy %s\n", distance, strcmp(fault, "wrong") == 0 ? "-1.6" : "-1.5D0");
    if (rank_in(MPI_COMM_WORLD) == 0 && strcmp(fault, "hang") == 0)
        printf("hanging %d\n", (int)getpid());
    fflush(stdout);
    if (strcmp(fault, "hang") == 0)
        sleep(100);
    MPI_Finalize();
    return strcmp(fault, "crash") == 0 ? 3 : 0;
}
