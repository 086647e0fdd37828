/* many_communicators cycle|exhaust, on four ranks and under count_communicators.so.
 *   cycle     makes, uses and frees communicators, and prints how many more are alive afterwards
 *   exhaust   takes every communicator that MPI has, and broadcasts on them */
#include "common.h"

#include <string.h>

long communicators_alive(void) __attribute__((weak));

enum { LENGTH = 8192, KINDS = 4, MOST_HELD = 3000, USED = 200 };

static void broadcast_on(MPI_Comm comm) {
    static int data[LENGTH];
    data[LENGTH - 1] = rank_in(comm);
    EXPECT(MPI_Bcast(data, LENGTH, MPI_INT, 1, comm) == MPI_SUCCESS && data[LENGTH - 1] == 1);
}

static MPI_Comm create(int kind) {
    const int sizes[] = {2, 2}, periodic[] = {0, 0}, index[] = {1, 2, 3, 4}, edges[] = {2, 3, 0, 1};
    const int other = rank_in(MPI_COMM_WORLD) ^ 2, weight = 1;
    MPI_Comm comm;
    if (kind == 0)
        MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periodic, 1, &comm);
    else if (kind == 1) /* packed, so that a rule for spread has ranks to move */
        MPI_Comm_split(MPI_COMM_WORLD, 0, launcher_rank(), &comm);
    else if (kind == 2)
        MPI_Graph_create(MPI_COMM_WORLD, 4, index, edges, 1, &comm);
    else
        MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &other, &weight, 1, &other, &weight,
                                       MPI_INFO_NULL, 1, &comm);
    return comm;
}

static void cycle(int rounds) {
    for (int i = 0; i < rounds * KINDS; i++) {
        MPI_Comm comm = create(i % KINDS);
        broadcast_on(comm);
        long with_it = communicators_alive();
        MPI_Comm_free(&comm);
        EXPECT(communicators_alive() < with_it);
    }
}

static void print_growth(void) {
    cycle(2); /* The library may make some once, and keep them. */
    long before = communicators_alive();
    cycle(50);
    long growth = labs(communicators_alive() - before);
    MPI_Allreduce(MPI_IN_PLACE, &growth, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    if (rank_in(MPI_COMM_WORLD) == 0)
        printf("%ld more\n", growth);
}

static void exhaust(void) {
    static MPI_Comm held[MOST_HELD];
    int count = 0;
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    while (count < MOST_HELD && MPI_Comm_dup(MPI_COMM_WORLD, &held[count]) == MPI_SUCCESS)
        count++;
    EXPECT(count >= 4 * USED && count < MOST_HELD);
    for (int i = 0; i < USED; i++)
        broadcast_on(held[i]);

    /* With room again, more are used at once than the library has tags for. */
    while (count > 2 * USED)
        MPI_Comm_free(&held[--count]);
    for (int i = USED; i < count; i++)
        broadcast_on(held[i]);
    while (count > 0)
        MPI_Comm_free(&held[--count]);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "cycle") == 0)
        print_growth();
    else
        exhaust();
    MPI_Finalize();
    return 0;
}
