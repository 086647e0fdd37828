/* A preload, behind the library, that counts the messages that the library starts with PMPI_Isend.
 * Each process adds its count to the file SENDS_LOG. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef void *word;
static _Atomic long sends;

int PMPI_Isend(word a, word b, word c, word d, word e, word f, word g) {
    sends++;
    return ((__typeof__(&PMPI_Isend))dlsym(RTLD_NEXT, "PMPI_Isend"))(a, b, c, d, e, f, g);
}

__attribute__((destructor)) static void report(void) {
    const char *path = getenv("SENDS_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%ld\n", (long)sends);
        fclose(log);
    }
}
