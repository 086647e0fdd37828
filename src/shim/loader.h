/* Loads the runtime library, when something first needs it. */
#ifndef RADIXRANK_SHIM_LOADER_H
#define RADIXRANK_SHIM_LOADER_H

#include "abi/runtime_interface.h"

#include <stddef.h>

/* NULL, with a message in `problem`, if it cannot be used. */
const struct rr_runtime *rr_load_runtime(char *problem, size_t size);

/* What the runtime wants called in place of a function, by its MPI or PMPI name; or NULL. */
void *rr_hook(const char *name);

#endif
