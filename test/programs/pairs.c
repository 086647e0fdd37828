/* An irregular pattern: pairs STRIDE COUNT sends COUNT bytes from rank r to rank r * STRIDE + 1,
 * and a tenth of that to rank r + 1. STRIDE must be prime to the size. Prints the map. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = rank_in(MPI_COMM_WORLD), size = size_of(MPI_COMM_WORLD);
    int stride = (int)strtol(argv[1], NULL, 10), count = (int)strtol(argv[2], NULL, 10);
    char *data = calloc(count, 1);
    MPI_Sendrecv_replace(data, count, MPI_BYTE, (rank * stride + 1) % size, 0, MPI_ANY_SOURCE, 0,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(data, count / 10, MPI_BYTE, (rank + 1) % size, 1, MPI_ANY_SOURCE, 1,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    free(data);
    MPI_Pcontrol(0);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
