/* A preload, behind the library, that counts the messages that the library sends. A program calls
 * MPI_ names, and so its own are left out, as are start-up's. Each process adds its count to the
 * file SENDS_LOG. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { START_UP_TAG = 32719 };

typedef void *word;
static _Atomic long sends;
static __thread long thread_sends;

long sends_of_thread(void) { return thread_sends; }

/* PMPI_Sendrecv has the most arguments. The others never read the extra ones. */
#define SEND(name)                                                                                 \
    int name(word a, word b, word c, word d, word e, word f, word g, word h, word i, word j,       \
             word k, word l) {                                                                     \
        sends += (int)(long)e != START_UP_TAG;                                                     \
        thread_sends++;                                                                            \
        return ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))(a, b, c, d, e, f, g, h, i, j, k, l); \
    }
SEND(PMPI_Isend)
SEND(PMPI_Send)
SEND(PMPI_Sendrecv)

__attribute__((destructor)) static void report(void) {
    const char *path = getenv("SENDS_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%ld\n", (long)sends);
        fclose(log);
    }
}
