/* one_collective bcast|reduce|allreduce|allgather|neighbor BYTES CALLS
 * The neighbours are those within 2 steps on a periodic 4 x 4 grid. */
#include "common.h"

#include <string.h>

static MPI_Comm moore_graph(void) {
    int list[24], weights[24], count = 0, rank = rank_in(MPI_COMM_WORLD);
    for (int i = 0; i < 25; i++) {
        weights[count % 24] = 1;
        if (i != 12)
            list[count++] = (rank / 4 + i / 5 + 2) % 4 * 4 + (rank + i % 5 + 2) % 4;
    }
    MPI_Comm comm;
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 24, list, weights, 24, list, weights,
                                   MPI_INFO_NULL, 0, &comm);
    return comm;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int bytes = (int)strtol(argv[2], NULL, 10);
    char *in = calloc(bytes, 1), *out = calloc(bytes, 24);
    MPI_Comm comm = strcmp(argv[1], "neighbor") ? MPI_COMM_WORLD : moore_graph();
    for (long call = strtol(argv[3], NULL, 10); call > 0; call--) {
        if (!strcmp(argv[1], "bcast"))
            MPI_Bcast(in, bytes, MPI_BYTE, (int)(call * 5 % size_of(comm)), comm);
        else if (!strcmp(argv[1], "reduce"))
            MPI_Reduce(in, out, bytes, MPI_BYTE, MPI_BOR, 0, comm);
        else if (!strcmp(argv[1], "allreduce"))
            MPI_Allreduce(in, out, bytes, MPI_BYTE, MPI_BOR, comm);
        else if (!strcmp(argv[1], "allgather"))
            MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, comm);
        else
            MPI_Neighbor_allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, comm);
    }
    free(in);
    free(out);
    MPI_Finalize();
    return 0;
}
