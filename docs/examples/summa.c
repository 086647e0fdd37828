/* A matrix product by SUMMA, with its broadcasts done level by level over Hsplit communicators, as
 * in section 4 of Jeannot, Mansouri and Mercier (2017).
 *
 *     mpicc -o summa summa.c $(pkg-config --cflags --libs radixrank)
 *     mpiexec -n 16 ./summa [BLOCK]
 *
 * The number of ranks must be a square. Each holds BLOCK x BLOCK entries of each matrix. */
#include <mpi.h>
#include <radixrank.h>
#include <stdio.h>
#include <stdlib.h>

/* A communicator, and its parts at the first level that divides it. */
struct tier {
    MPI_Comm whole;
    MPI_Comm roots;     /* each part's first rank */
    struct tier *inner; /* this rank's part; NULL at the bottom */
    int *part_of;       /* by rank: its part's rank in `roots`, and its own rank in that part */
};

static int rank_in(MPI_Comm comm) {
    int rank;
    MPI_Comm_rank(comm, &rank);
    return rank;
}

static struct tier *divide(MPI_Comm whole) {
    struct tier *tier = calloc(1, sizeof *tier);
    MPI_Comm part;
    int size, place[2] = {0, 0};
    tier->whole = whole;
    if (radixrank_comm_hsplit_with_roots(whole, MPI_INFO_NULL, &part, &tier->roots) != MPI_SUCCESS)
        MPI_Abort(MPI_COMM_WORLD, 1);

    /* If some rank is bound too widely to be in a part, this is the bottom for all. */
    int divided = part != MPI_COMM_NULL;
    MPI_Allreduce(MPI_IN_PLACE, &divided, 1, MPI_INT, MPI_LAND, whole);
    if (!divided) {
        if (part != MPI_COMM_NULL)
            MPI_Comm_free(&part);
        return tier;
    }
    if (tier->roots != MPI_COMM_NULL)
        place[0] = rank_in(tier->roots);
    MPI_Bcast(place, 1, MPI_INT, 0, part);
    place[1] = rank_in(part);
    MPI_Comm_size(whole, &size);
    tier->part_of = calloc(size, sizeof place);
    MPI_Allgather(place, 2, MPI_INT, tier->part_of, 2, MPI_INT, whole);
    tier->inner = divide(part);
    return tier;
}

static void release(struct tier *tier) {
    if (tier->inner)
        release(tier->inner);
    if (tier->roots != MPI_COMM_NULL)
        MPI_Comm_free(&tier->roots);
    MPI_Comm_free(&tier->whole);
    free(tier->part_of);
    free(tier);
}

/* Through the root's own part, then among the parts' roots, then through the other parts. */
static void broadcast(double *block, int count, int root, const struct tier *tier) {
    if (!tier->inner) {
        MPI_Bcast(block, count, MPI_DOUBLE, root, tier->whole);
        return;
    }
    int source = tier->part_of[2 * root];
    int near_root = tier->part_of[2 * rank_in(tier->whole)] == source;
    if (near_root)
        broadcast(block, count, tier->part_of[2 * root + 1], tier->inner);
    if (tier->roots != MPI_COMM_NULL)
        MPI_Bcast(block, count, MPI_DOUBLE, source, tier->roots);
    if (!near_root)
        broadcast(block, count, 0, tier->inner);
}

static double entry_of_a(int i, int j) { return (i + 2 * j) % 7; }
static double entry_of_b(int i, int j) { return (3 * i + j) % 5; }

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 32, size, side = 1;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    while (side * side < size)
        side++;
    if (side * side != size) {
        fputs("summa: the number of ranks must be a square\n", stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    int row = rank_in(MPI_COMM_WORLD) / side, column = rank_in(MPI_COMM_WORLD) % side;
    MPI_Comm line;
    MPI_Comm_split(MPI_COMM_WORLD, row, column, &line);
    struct tier *along_row = divide(line);
    MPI_Comm_split(MPI_COMM_WORLD, column, row, &line);
    struct tier *along_column = divide(line);

    double *a = calloc(3 * (size_t)n * n, sizeof *a), *b = a + n * n, *c = b + n * n;
    for (int step = 0; step < side; step++) {
        for (int at = 0; at < n * n; at++) {
            a[at] = column == step ? entry_of_a(row * n + at / n, column * n + at % n) : 0;
            b[at] = row == step ? entry_of_b(row * n + at / n, column * n + at % n) : 0;
        }
        broadcast(a, n * n, step, along_row);
        broadcast(b, n * n, step, along_column);
        for (int i = 0; i < n; i++)
            for (int k = 0; k < n; k++)
                for (int j = 0; j < n; j++)
                    c[i * n + j] += a[i * n + k] * b[k * n + j];
    }

    int wrong = 0;
    for (int at = 0; at < n * n; at++) {
        for (int k = 0; k < side * n; k++)
            c[at] -= entry_of_a(row * n + at / n, k) * entry_of_b(k, column * n + at % n);
        wrong += c[at] != 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (row == 0 && column == 0)
        printf("%d x %d product, %d wrong entries\n", side * n, side * n, wrong);
    free(a);
    release(along_row);
    release(along_column);
    MPI_Finalize();
    return wrong != 0;
}
