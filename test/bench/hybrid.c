/* A ring of ranks, each of which smooths its part of a line with as many OpenMP threads as its
 * runtime chooses. docs/measurements.md runs it under LEARN, unbound. */
#include <mpi.h>
#include <stdio.h>

enum { CELLS = 100000, STEPS = 3000 };
static double lines[2][CELLS + 2];

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    lines[0][CELLS] = rank + 1;
    for (int step = 0; step < STEPS; step++) {
        double *old = lines[step % 2], *new = lines[1 - step % 2];
        MPI_Sendrecv(&old[CELLS], 1, MPI_DOUBLE, (rank + 1) % size, 0, &old[0], 1, MPI_DOUBLE,
                     (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
        for (int cell = 1; cell <= CELLS; cell++)
            new[cell] = 1 + (old[cell - 1] + old[cell]) / 4;
    }
    if (rank == 0)
        printf("%.9f\n", lines[STEPS % 2][1]);
    return MPI_Finalize();
}
