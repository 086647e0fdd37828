/* Makes distinct functions while the program runs. */
#ifndef RADIXRANK_SHIM_TRAMPOLINE_PAGES_H
#define RADIXRANK_SHIM_TRAMPOLINE_PAGES_H

#include "shim/entries.h"

#include <string.h>

enum { RR_TRAMPOLINE_BYTES = 32 };

/* `count` functions, one after another. Each jumps to `target` with its caller's words and a last
 * argument of type double, which stands for its element of `data`. A double has a register of its
 * own, so the words stay where they are. NULL if the system or the processor does not allow it. */
const char *rr_make_trampolines(rr_function target, const void *data, size_t element_bytes,
                                size_t count);

static inline const void *rr_trampoline_datum(double argument) {
    const void *element = NULL;
    memcpy(&element, &argument, sizeof element);
    return element;
}

#endif
