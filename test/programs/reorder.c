/* reorder SIZE ORDER: prints the map that radixrank_comm_reorder gives the first SIZE ranks. */
#include "common.h"

#include <radixrank.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm part, reordered;
    int inside = rank_in(MPI_COMM_WORLD) < (int)strtol(argv[1], NULL, 10);
    MPI_Comm_split(MPI_COMM_WORLD, inside ? 0 : MPI_UNDEFINED, 0, &part);
    if (inside) {
        EXPECT(radixrank_comm_reorder(part, argv[2], &reordered) == MPI_SUCCESS);
        print_map(reordered);
    }
    MPI_Finalize();
    return 0;
}
