/* A serial stand-in for MPI, as MUMPS and LAMMPS ship one: with -DSTUBS the library, and
 * otherwise a program that uses it. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Comm_size(int comm, int *size);

#ifdef STUBS
int MPI_Init(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    return argc && argv ? 0 : 1;
}

int MPI_Comm_size(int comm, int *size) {
    *size = comm == 91 ? 1 : -1;
    return 0;
}
#else
int main(int argc, char **argv) {
    int size = 0;
    int status = MPI_Init(&argc, &argv);
    MPI_Comm_size(91, &size);
    printf("size %d\n", size);
    return status;
}
#endif
