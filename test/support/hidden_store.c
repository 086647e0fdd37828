/* Stands in for a launcher whose key-value store the library cannot reach, by keeping the
 * launcher's variables from it. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

char *getenv(const char *name) {
    Dl_info caller;
    if (strncmp(name, "PMI", 3) == 0 && dladdr(__builtin_return_address(0), &caller) &&
        strstr(caller.dli_fname, "libradixrank.so"))
        return NULL;
    return secure_getenv(name);
}
