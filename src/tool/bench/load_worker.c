/* Runs worker.c on an MPI that it was not linked to.
 *
 *   radixrank-bench MPI_LIBRARY WORKER ARGUMENT...
 *
 * WORKER is worker.c as a shared object for that library's ABI. */
#include <dlfcn.h>
#include <stdio.h>

typedef int main_function(int argc, char **argv);

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("radixrank: this program is a part of `radixrank bench`. Run that instead.\n",
              stderr);
        return 2;
    }
    /* As if it had been linked: its names are global, and come after those of a preload. */
    void *mpi = dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
    void *worker = mpi ? dlopen(argv[2], RTLD_NOW) : NULL;
    main_function *worker_main = worker ? (main_function *)dlsym(worker, "main") : NULL;
    if (!worker_main) {
        fprintf(stderr, "radixrank: the benchmark cannot be loaded: %s\n", dlerror());
        return 1;
    }
    argv[2] = argv[0];
    return worker_main(argc - 2, argv + 2);
}
