/* Prints the map, with the functions that it takes from the handle of the library in its argument.
 * With SOME, it is linked to MPI and takes only MPI_Comm_rank so. */
#include "common.h"

#include <dlfcn.h>

#define TAKEN(name) ((__typeof__(&(name)))dlsym(libmpi, #name))

int main(int argc, char **argv) {
    void *libmpi = dlopen(argv[1], RTLD_NOW);
    EXPECT(libmpi);
#ifdef SOME
    int rank = -1, profiled = -1;
    MPI_Init(&argc, &argv);
    TAKEN(MPI_Comm_rank)(MPI_COMM_WORLD, &rank);
    TAKEN(PMPI_Comm_rank)(MPI_COMM_WORLD, &profiled);
    EXPECT(rank == rank_in(MPI_COMM_WORLD) && profiled == rank);
    EXPECT(!dlsym(libmpi, "MPI_No_such_function") && dlerror());
    EXPECT(dlsym(RTLD_NEXT, "fopen") == dlsym(RTLD_DEFAULT, "fopen"));
    print_map(MPI_COMM_WORLD);
    return MPI_Finalize();
#else
#ifdef OPEN_MPI
    MPI_Comm world = dlsym(libmpi, "ompi_mpi_comm_world");
#else
    MPI_Comm world = MPI_COMM_WORLD;
#endif
    int rank = -1;
    TAKEN(MPI_Init)(&argc, &argv);
    TAKEN(MPI_Comm_rank)(world, &rank);
    printf("%d %d\n", launcher_rank(), rank);
    return TAKEN(MPI_Finalize)();
#endif
}
