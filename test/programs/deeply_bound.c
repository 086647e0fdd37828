/* deeply_bound MODULE before|after now|lazy: loads itself, built as a module with MODULE, under
 * RTLD_DEEPBIND and before or after MPI_Init. The module must see the same rank. It is also a
 * whole program, for another to load. */
#include "common.h"

#include <dlfcn.h>

#ifdef MODULE
int rank_in_module(MPI_Comm comm) { return rank_in(comm); }

int main(int argc, char **argv) {
    int has_started = 0;
    MPI_Init(&argc, &argv);
    MPI_Initialized(&has_started);
    print_map(MPI_COMM_WORLD);
    return MPI_Finalize();
}
#else
int main(int argc, char **argv) {
    int flags = RTLD_DEEPBIND | (strcmp(argv[3], "now") == 0 ? RTLD_NOW : RTLD_LAZY);
    int (*rank_in_module)(MPI_Comm) = NULL;
    if (strcmp(argv[2], "before") == 0)
        rank_in_module = dlsym(dlopen(argv[1], flags), "rank_in_module");
    MPI_Init(&argc, &argv);
    if (!rank_in_module)
        rank_in_module = dlsym(dlopen(argv[1], flags), "rank_in_module");
    EXPECT(rank_in_module(MPI_COMM_WORLD) == rank_in(MPI_COMM_WORLD));
    print_map(MPI_COMM_WORLD);
    return MPI_Finalize();
}
#endif
