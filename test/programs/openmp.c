/* Prints, rank by rank, the cores that each OpenMP thread may run on, as in "0,1 2+3,2+3". */
#define _GNU_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */
#include "common.h"

#include <sched.h>
#include <string.h>

enum { WIDTH = 1024, MOST_THREADS = 64 };

/* Declared here, since a linter need not have omp.h. */
int omp_get_thread_num(void);

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    static cpu_set_t masks[MOST_THREADS];
#pragma omp parallel
    sched_getaffinity(0, sizeof masks[0], &masks[omp_get_thread_num() % MOST_THREADS]);

    char mine[WIDTH] = "";
    for (int thread = 0; thread < MOST_THREADS; thread++)
        for (int core = 0, listed = 0; core < CPU_SETSIZE; core++)
            if (CPU_ISSET(core, &masks[thread]))
                snprintf(mine + strlen(mine), WIDTH - strlen(mine), "%s%d",
                         listed++ ? "+"
                         : thread ? ","
                                  : "",
                         core);
    int size = size_of(MPI_COMM_WORLD);
    char *all = calloc(size, WIDTH);
    MPI_Gather(mine, WIDTH, MPI_CHAR, all, WIDTH, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int rank = 0; rank < size && rank_in(MPI_COMM_WORLD) == 0; rank++)
        printf("%s%c", all + rank * WIDTH, rank + 1 < size ? ' ' : '\n');
    free(all);
    MPI_Finalize();
    return 0;
}
