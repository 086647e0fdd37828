/* Joins the world's halves, and calls collectives between them, also without their first members.
 */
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

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), half = size_of(MPI_COMM_WORLD) / 2;
    MPI_Comm side, inter, merged, rest;
    MPI_Comm_split(MPI_COMM_WORLD, rank / half, 0, &side);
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
