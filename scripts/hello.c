/* The program of scripts/demo. It knows nothing of radixrank. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    int rank;
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    const char *text = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    int process = text ? (int)strtol(text, NULL, 10) : rank;
    int *processes = calloc(size, sizeof *processes);
    MPI_Gather(&process, 1, MPI_INT, processes, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (int i = 0; rank == 0 && i < size; i++)
        printf("rank %d is the launcher's process %d\n", i, processes[i]);
    free(processes);
    MPI_Finalize();
    return 0;
}
