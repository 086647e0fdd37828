/* Prints, rank by rank, the host and the cores that each may run on, as in "node1:0+1". */
#define _GNU_SOURCE 1 /* NOLINT(bugprone-reserved-identifier) */
#include "common.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 256 };

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    char mine[WIDTH] = "";
    cpu_set_t cores;
    gethostname(mine, WIDTH / 2);
    sched_getaffinity(0, sizeof cores, &cores);
    for (int core = 0, listed = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores))
            snprintf(mine + strlen(mine), WIDTH - strlen(mine), "%c%d", listed++ ? '+' : ':', core);
    int size = size_of(MPI_COMM_WORLD);
    char *all = calloc(size, WIDTH);
    MPI_Gather(mine, WIDTH, MPI_CHAR, all, WIDTH, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (int rank = 0; rank < size && rank_in(MPI_COMM_WORLD) == 0; rank++)
        printf("%s%c", all + rank * WIDTH, rank + 1 < size ? ' ' : '\n');
    free(all);
    MPI_Finalize();
    return 0;
}
