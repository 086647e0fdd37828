/* Runs the main() of a shared object, loaded privately as Python and Julia load MPI. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (!module) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    return ((int (*)(int, char **))dlsym(module, "main"))(argc - 1, argv + 1);
}
