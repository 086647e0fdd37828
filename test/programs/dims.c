/* For each size among its arguments, prints what MPI_Dims_create gives for 2, 3 and 4 axes. */
#include "common.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    for (int i = 1; i < argc; i++) {
        for (int axes = 2; axes <= 4; axes++) {
            int extents[4] = {0};
            MPI_Dims_create((int)strtol(argv[i], NULL, 10), axes, extents);
            printf("%s ", argv[i]);
            for (int axis = 0; axis < axes; axis++)
                printf("%d%c", extents[axis], axis + 1 < axes ? 'x' : '\n');
        }
    }
    MPI_Finalize();
    return 0;
}
