/* Heat spreading over a square plate: a halo exchange on a process topology with reorder = true.
 * It is plain MPI. Under RADIXRANK_REORDER=cart,graph each node gets a tile of the plate.
 *
 *     mpicc -o halo halo.c
 *     mpiexec -n 16 ./halo [cart|graph [CELLS [STEPS]]]
 *
 * Each rank holds CELLS x CELLS cells. "graph" numbers the ranks' squares in a shuffled order. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sizes[2], ranks;

/* Multiplying by a large prime permutes the numbers below `ranks`. */
static int vertex_of(int square) { return (int)(square * 1000003LL % ranks); }

static int square_of(int vertex) {
    int square = 0;
    while (vertex_of(square) != vertex)
        square++;
    return square;
}

/* Up, down, left and right. */
static void squares_around(int square, int around[4]) {
    int row = square / sizes[1], column = square % sizes[1];
    around[0] = row > 0 ? square - sizes[1] : MPI_PROC_NULL;
    around[1] = row + 1 < sizes[0] ? square + sizes[1] : MPI_PROC_NULL;
    around[2] = column > 0 ? square - 1 : MPI_PROC_NULL;
    around[3] = column + 1 < sizes[1] ? square + 1 : MPI_PROC_NULL;
}

/* A rank's work follows from its rank in the new communicator, never from that in the old one. */
static int join_topology(int as_graph, MPI_Comm *comm, int peers[4]) {
    int rank, list[4], weights[4] = {1, 1, 1, 1}, degree = 0, periodic[2] = {0, 0};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (as_graph) {
        squares_around(square_of(rank), peers);
        for (int side = 0; side < 4; side++)
            if (peers[side] != MPI_PROC_NULL)
                list[degree++] = vertex_of(peers[side]);
        MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, list, weights, degree, list, weights,
                                       MPI_INFO_NULL, 1, comm);
    } else {
        MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periodic, 1, comm);
    }
    MPI_Comm_rank(*comm, &rank);
    int square = as_graph ? square_of(rank) : rank;
    squares_around(square, peers);
    for (int side = 0; side < 4 && as_graph; side++)
        if (peers[side] != MPI_PROC_NULL)
            peers[side] = vertex_of(peers[side]);
    return square;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int n = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 64;
    int steps = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 20;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Dims_create(ranks, 2, sizes);
    MPI_Comm comm;
    int peers[4], width = n + 2;
    int square = join_topology(argc > 1 && strcmp(argv[1], "graph") == 0, &comm, peers);

    /* Whole numbers, so that the result does not depend on the order of the sum. */
    long long *now = calloc((size_t)width * width, sizeof *now);
    long long *next = calloc((size_t)width * width, sizeof *next);
    for (int i = 1; i <= n; i++)
        now[i * width + i] = 1000000LL * (square + 1);
    MPI_Datatype row, column;
    MPI_Type_contiguous(n, MPI_LONG_LONG, &row);
    MPI_Type_vector(n, 1, width, MPI_LONG_LONG, &column);
    MPI_Type_commit(&row);
    MPI_Type_commit(&column);
    const int edges[4] = {width + 1, n * width + 1, width + 1, width + n};
    const int halos[4] = {1, (n + 1) * width + 1, width, width + n + 1};

    for (int step = 0; step < steps; step++) {
        for (int side = 0; side < 4; side++)
            MPI_Sendrecv(now + edges[side], 1, side < 2 ? row : column, peers[side], 0,
                         now + halos[side ^ 1], 1, side < 2 ? row : column, peers[side ^ 1], 0,
                         comm, MPI_STATUS_IGNORE);
        for (int i = 1; i <= n; i++)
            for (int at = i * width + 1; at <= i * width + n; at++)
                next[at] = (now[at - width] + now[at + width] + now[at - 1] + now[at + 1]) / 4;
        long long *before = now;
        now = next;
        next = before;
    }

    long long heat = 0;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++)
            heat += now[i * width + j] * (square + 1);
    MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_LONG_LONG, MPI_SUM, comm);
    if (square == 0)
        printf("checksum %lld\n", heat);
    free(now);
    free(next);
    MPI_Type_free(&row);
    MPI_Type_free(&column);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return 0;
}
