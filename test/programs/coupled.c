/* Eight ranks exchange with one partner each: 0 with 5, 1 with 6, 2 with 3 and 4 with 7. Prints the
 * map. */
#include "common.h"

int main(int argc, char **argv) {
    static const int partners[] = {5, 6, 3, 2, 7, 0, 1, 4};
    static char data[100000];
    MPI_Init(&argc, &argv);
    int partner = partners[rank_in(MPI_COMM_WORLD)];
    MPI_Sendrecv_replace(data, sizeof data, MPI_BYTE, partner, 0, partner, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
