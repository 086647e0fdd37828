/* Joins the world's halves, and calls collectives between them, also without their first members.
 * With an argument it joins them by their groups. */
#include "common.h"

enum { LENGTH = 1 << 16 };
static int in[LENGTH], out[LENGTH];

static void check_sum(MPI_Comm inter) {
    int others = 0;
    MPI_Comm_remote_size(inter, &others);
    in[LENGTH - 1] = 1;
    MPI_Barrier(inter);
    MPI_Allreduce(in, out, LENGTH, MPI_INT, MPI_SUM, inter);
    EXPECT(out[LENGTH - 1] == others);
}

static void join_by_groups(MPI_Comm side, MPI_Comm *inter) {
#if MPI_VERSION >= 5
    MPI_Group all, own, other;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_group(side, &own);
    MPI_Group_difference(all, own, &other);
    MPI_Intercomm_create_from_groups(own, 1, other, 1, "sides", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
                                     inter);
#else
    (void)side, (void)inter;
    exit(77);
#endif
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), half = size_of(MPI_COMM_WORLD) / 2;
    MPI_Comm side, inter, merged, rest;
    MPI_Comm_split(MPI_COMM_WORLD, rank / half, 0, &side);
    if (argc > 1)
        join_by_groups(side, &inter);
    else
        MPI_Intercomm_create(side, 1, MPI_COMM_WORLD, rank < half ? half + 1 : 1, 7, &inter);
    EXPECT(rank_in(inter) == rank % half);
    check_sum(inter);
    MPI_Intercomm_merge(inter, rank >= half, &merged);
    EXPECT(rank_in(merged) == rank);
    MPI_Comm_split(inter, rank % half == 0 ? MPI_UNDEFINED : 0, 0, &rest);
    if (rest != MPI_COMM_NULL && MPI_VERSION >= 5) /* MPICH 4.0 hangs here under any order */
        check_sum(rest);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
