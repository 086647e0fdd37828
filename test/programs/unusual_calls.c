/* unusual_calls CASE, on four ranks: calls that the differential test cannot make, because ranks
 * differ in them or only some MPIs take them. Rank 0 prints a number from each rank. */
#include "common.h"

#include <fenv.h>
#include <string.h>

enum { RANKS = 4, LENGTH = 64 };
static int in[LENGTH], out[LENGTH * RANKS];
static int handler_calls;

static void count_call(MPI_Comm *comm, int *code,
                       ...) { /* NOLINT(readability-non-const-parameter) */
    (void)comm, (void)code;
    handler_calls++;
}

/* The root alone passes one buffer twice, and calls again once it has been told. */
static int corrected(int rank) {
    in[0] = 1;
    if (rank == 0) /* MPICH 5 returns success once a handler has run */
        MPI_Reduce(in, in, LENGTH, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    EXPECT(MPI_Reduce(in, out, LENGTH, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD) == MPI_SUCCESS);
    return 10 * out[0] + handler_calls;
}

/* The last rank has no room for what the root sends. The next call is sound. */
static int truncated(int rank) {
    int error_class, count = rank == RANKS - 1 ? LENGTH / 2 : LENGTH;
    MPI_Error_class(MPI_Bcast(in, count, MPI_INT, 0, MPI_COMM_WORLD), &error_class);
    in[0] = rank == 0;
    EXPECT(MPI_Bcast(in, LENGTH, MPI_INT, 0, MPI_COMM_WORLD) == MPI_SUCCESS && in[0] == 1);
    return 10 * (error_class == MPI_ERR_TRUNCATE) + handler_calls;
}

/* One rank names a neighbour that does not exist, which MPICH accepts. */
static int out_of_range(int rank) {
    int peer = rank == 1 ? 100000000 : rank ^ 2, weight = 1;
    MPI_Comm graph;
    EXPECT(MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &peer, &weight, 1, &peer, &weight,
                                          MPI_INFO_NULL, 1, &graph) == MPI_SUCCESS);
    return rank_in(graph);
}

/* Placing a graph computes with doubles. */
static int floating_point(int rank) {
    int peer = rank ^ 2, weight = 3;
    MPI_Comm graph;
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &peer, &weight, 1, &peer, &weight,
                                   MPI_INFO_NULL, 1, &graph);
    EXPECT(fegetround() == FE_UPWARD && !fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW));
    return rank_in(graph);
}

static int shared_memory(int rank) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Comm part;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", "mpi_shared_memory");
    MPI_Comm_split_type(MPI_COMM_WORLD, rank == 1 ? MPI_UNDEFINED : MPI_COMM_TYPE_HW_GUIDED, 0,
                        info, &part);
    MPI_Info_free(&info);
    return part == MPI_COMM_NULL ? 0 : size_of(part);
#else
    return -1 - rank;
#endif
}

/* Odd ranks start the calls in the reverse order. Duplicate i broadcasts i + 1 ints from rank i. */
static int crossed(int rank) {
    MPI_Comm copies[RANKS];
    MPI_Request requests[RANKS];
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[1]);
    for (int i = 2; i < RANKS; i++) {
        MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &requests[i]);
        MPI_Wait(&requests[i],
                 MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    for (int step = 0; step < RANKS; step++) {
        int i = rank % 2 == 0 ? step : RANKS - 1 - step;
        MPI_Ibcast(&out[(size_t)i * LENGTH], i + 1, MPI_INT, i, copies[i], &requests[i]);
    }
    for (int i = 0; i < RANKS; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    return rank;
}

static void count_window_call(MPI_Win *window, int *code,
                              ...) { /* NOLINT(readability-non-const-parameter) */
    (void)window, (void)code;
    handler_calls += 10;
}

/* A send and a put to a rank that does not exist. */
static int to_nobody(int rank) {
    MPI_Send(&rank, 1, MPI_INT, RANKS, 0, MPI_COMM_WORLD);
    MPI_Win window;
    MPI_Errhandler handler;
    void *base;
    MPI_Win_allocate(sizeof rank, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_create_errhandler(count_window_call, &handler);
    MPI_Win_set_errhandler(window, handler);
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, RANKS, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    return handler_calls;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(int rank);
    } cases[] = {{"corrected", corrected},         {"truncated", truncated},
                 {"out-of-range", out_of_range},   {"floating-point", floating_point},
                 {"shared-memory", shared_memory}, {"crossed", crossed},
                 {"to-nobody", to_nobody}};
    MPI_Init(&argc, &argv);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(count_call, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    int rank = rank_in(MPI_COMM_WORLD), all[RANKS];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) != 0)
            continue;
        int number = cases[i].run(rank);
        MPI_Gather(&number, 1, MPI_INT, all, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%d %d %d %d\n", all[0], all[1], all[2], all[3]);
    }
    MPI_Finalize();
    return 0;
}
