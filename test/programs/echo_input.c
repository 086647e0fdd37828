/* Rank 0 copies a line of standard input. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    char line[80];
    if (rank_in(MPI_COMM_WORLD) == 0 && fgets(line, sizeof line, stdin))
        fputs(line, stdout);
    print_map(MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
