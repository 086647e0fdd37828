/* With -DLIBRARY, an MPI of one process whose handles are those of no known ABI. Otherwise a
 * program that uses it. */
#include <stdint.h>
#include <stdio.h>

#define WORLD ((uintptr_t)0x1234567844000000) /* its low half is MPICH's world */

int MPI_Init(const int *argc, char ***argv);
int MPI_Comm_size(uintptr_t comm, int *size);

#ifdef LIBRARY
int PMPI_Init(const int *argc, char ***argv) { return argc && argv ? 0 : 1; }

int PMPI_Get_version(int *version, int *subversion) {
    *version = *subversion = 1;
    return 0;
}

int PMPI_Comm_size(uintptr_t comm, int *size) {
    *size = comm == WORLD ? 1 : -1;
    return 0;
}

#pragma weak MPI_Init = PMPI_Init
#pragma weak MPI_Comm_size = PMPI_Comm_size
#else
int main(int argc, char **argv) {
    int size = 0;
    int status = MPI_Init(&argc, &argv);
    MPI_Comm_size(WORLD, &size);
    printf("size %d\n", size);
    return status;
}
#endif
