/* Shared by the test programs. */
#ifndef TEST_PROGRAMS_COMMON_H
#define TEST_PROGRAMS_COMMON_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                                          \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), _Exit(1)))

/* The launcher's rank, which no preload changes. */
static inline int launcher_rank(void) {
    const char *text = getenv("OMPI_COMM_WORLD_RANK");
    text = text ? text : getenv("PMI_RANK");
    text = text ? text : getenv("SLURM_PROCID");
    return text ? (int)strtol(text, NULL, 10) : 0;
}

/* For working round a fault of one MPI's own. */
static inline int mpi_is(const char *name) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    return strstr(version, name) == version;
}

static inline int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static inline int size_of(MPI_Comm comm) {
    int size;
    MPI_Comm_size(comm, &size);
    return size;
}

/* Prints each process's rank in launcher order. Rank 0 learns it from where a gather puts each
 * process's data, so the line shows where messages really come from. */
static inline void print_map(MPI_Comm comm) {
    int mine = launcher_rank();
    int size = size_of(comm);
    int *launcher_ranks = (int *)calloc(size, sizeof(int));
    MPI_Gather(&mine, 1, MPI_INT, launcher_ranks, 1, MPI_INT, 0, comm);
    for (int process = 0; process < size && rank_in(comm) == 0; process++)
        for (int rank = 0; rank < size; rank++)
            if (launcher_ranks[rank] == process)
                printf("%d%c", rank, process + 1 < size ? ',' : '\n');
    fflush(stdout);
    free(launcher_ranks);
}

#endif
