/* Takes MPI's functions from libmpi's own handle, where no preload is asked. */
#include <dlfcn.h>

int main(int argc, char **argv) {
    void *libmpi = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
    if (!libmpi)
        return 1;
    ((int (*)(int *, char ***))dlsym(libmpi, "MPI_Init"))(&argc, &argv);
    return ((int (*)(void))dlsym(libmpi, "MPI_Finalize"))();
}
