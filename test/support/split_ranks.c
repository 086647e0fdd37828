/* A preload that appends "LAUNCHER_RANK KEY" to the file split_ranks for each MPI_Comm_split. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm *part) {
    const char *rank = getenv("PMIX_RANK") ? getenv("PMIX_RANK") : getenv("PMI_RANK");
    FILE *file = fopen("split_ranks", "a");
    if (file) {
        fprintf(file, "%s %d\n", rank ? rank : "unknown", key);
        fclose(file);
    }
    return PMPI_Comm_split(comm, color, key, part);
}
