/* hypre's conjugate gradients with diagonal scaling, on a periodic 3-D grid with a 7-point stencil.
 * Usage: solver SIDE ITERATIONS, on a cube of ranks that each have SIDE^3 unknowns. */
#include <mpi.h>

#if __has_include(<HYPRE_parcsr_ls.h>)
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <math.h>
#include <stdlib.h>

enum { ITERATIONS_OF_A_SOLVE = 50 };

static int side;
static int ranks_across;

/* Each rank's unknowns are numbered in a row. */
static int unknown_at(const int *cell) {
    int rank = 0;
    int within = 0;
    for (int axis = 0; axis < 3; axis++) {
        int place = (cell[axis] + side * ranks_across) % (side * ranks_across);
        rank = rank * ranks_across + place / side;
        within = within * side + place % side;
    }
    return rank * side * side * side + within;
}

static HYPRE_ParCSRMatrix make_matrix(int rank, int rows) {
    HYPRE_IJMatrix matrix;
    int last = (rank + 1) * rows - 1;
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, rank * rows, last, rank * rows, last, &matrix);
    HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
    HYPRE_IJMatrixInitialize(matrix);
    for (int row = 0; row < rows; row++) {
        int cell[3];
        for (int axis = 2, r = rank, i = row; axis >= 0; axis--, r /= ranks_across, i /= side)
            cell[axis] = r % ranks_across * side + i % side;
        int count = 7;
        int columns[7] = {unknown_at(cell)};
        const double values[7] = {6.001, -1, -1, -1, -1, -1, -1};
        for (int face = 0; face < 6; face++) {
            int next[3] = {cell[0], cell[1], cell[2]};
            next[face / 2] += face % 2 ? 1 : -1;
            columns[1 + face] = unknown_at(next);
        }
        HYPRE_IJMatrixSetValues(matrix, 1, &count, columns, columns, values);
    }
    HYPRE_IJMatrixAssemble(matrix);
    void *made;
    HYPRE_IJMatrixGetObject(matrix, &made);
    return made;
}

static HYPRE_ParVector make_vector(int rank, int rows) {
    HYPRE_IJVector vector;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, rank * rows, (rank + 1) * rows - 1, &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorAssemble(vector);
    void *made;
    HYPRE_IJVectorGetObject(vector, &made);
    HYPRE_ParVectorSetRandomValues(made, 1);
    return made;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    HYPRE_Init();
    int rank;
    int ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    side = atoi(argv[1]);
    ranks_across = (int)lround(cbrt(ranks));
    int rows = side * side * side;
    HYPRE_ParCSRMatrix a = make_matrix(rank, rows);
    HYPRE_ParVector b = make_vector(rank, rows);
    HYPRE_ParVector x = make_vector(rank, rows);

    HYPRE_Solver solver;
    HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &solver);
    HYPRE_ParCSRPCGSetTol(solver, 0);
    HYPRE_ParCSRPCGSetMaxIter(solver, ITERATIONS_OF_A_SOLVE);
    HYPRE_ParCSRPCGSetPrecond(solver, HYPRE_ParCSRDiagScale, HYPRE_ParCSRDiagScaleSetup, NULL);
    HYPRE_ParCSRPCGSetup(solver, a, b, x);
    for (int left = atoi(argv[2]); left > 0; left -= ITERATIONS_OF_A_SOLVE) {
        HYPRE_ParVectorSetConstantValues(x, 0);
        HYPRE_ParCSRPCGSolve(solver, a, b, x);
    }
    HYPRE_Finalize();
    return MPI_Finalize();
}
#endif
