/* Prints which of some functions its MPI has, asked by weak references and then by dlsym. No MPI
 * has them all. */
#include <dlfcn.h>
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Finalize(void);

#define FUNCTIONS(f)                                                                               \
    f(MPI_Send) f(MPI_Send_c) f(PMPI_Send_c) f(MPI_Bcast_init) f(MPIX_Bcast_init)                  \
        f(MPI_Session_init) f(MPI_Comm_attach_buffer) f(MPI_Errhandler_set) f(MPIX_Comm_iagree)    \
            f(MPIX_Comm_get_stream)
#define DECLARE(name) __attribute__((weak)) int name(void);
#define PRINT(name) printf(#name " %d %d\n", (name) != NULL, dlsym(RTLD_DEFAULT, #name) != NULL);

FUNCTIONS(DECLARE)

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    FUNCTIONS(PRINT)
    return MPI_Finalize();
}
