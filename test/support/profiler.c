/* A PMPI profiler in the manner of mpiP. Each process writes what it saw to profile.RANK. */
#include <mpi.h>
#include <stdio.h>

static int inits;
static int sends;
static int destination = -1;

int MPI_Init(int *argc, char ***argv) {
    inits++;
    return PMPI_Init(argc, argv);
}

int MPI_Send(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    sends += comm == MPI_COMM_WORLD;
    destination = to;
    return PMPI_Send(data, count, type, to, tag, comm);
}

int MPI_Finalize(void) {
    int rank;
    char path[32];
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(path, sizeof path, "profile.%d", rank);
    FILE *file = fopen(path, "w");
    if (!file)
        return MPI_ERR_IO;
    fprintf(file, "%d:%d:%d:%d\n", rank, inits, sends, destination);
    fclose(file);
    return PMPI_Finalize();
}
