/* Loads each library that its arguments name after MPI_Init, and prints where it came from. */
#include "common.h"

#include <dlfcn.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    print_map(MPI_COMM_WORLD);
    EXPECT(!dlsym(RTLD_DEFAULT, "config_init") && !dlsym(RTLD_DEFAULT, "yaml_parser_initialize"));
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW | RTLD_GLOBAL);
        Dl_info info;
        EXPECT(library && dladdr(dlsym(library, "config_init"), &info));
        if (rank_in(MPI_COMM_WORLD) == 0)
            puts(info.dli_fname);
    }
    MPI_Finalize();
    return 0;
}
