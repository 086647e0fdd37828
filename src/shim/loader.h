/* Loads the runtime library for the ABI of the program's MPI, when something first needs it. */
#ifndef RADIXRANK_SHIM_LOADER_H
#define RADIXRANK_SHIM_LOADER_H

#include "abi/runtime_interface.h"

#include <stddef.h>

/* NULL, with a message in `problem`, if it cannot be used. The ABI must be a known one. */
const struct rr_runtime *rr_load_runtime(char *problem, size_t size);

/* What the runtime wants called in place of a function, by its MPI or PMPI name; or NULL. */
void *rr_hook(const char *name);

/* rr_ends_job for RR_CANNOT_SERVE. A config file counts if the runtime can be loaded to read it. */
bool rr_cannot_serve_ends_job(void);

bool rr_has_runtime(void);

/* Whether the site config may have LEARN watch this job. It reads the file. */
bool rr_site_may_watch(void);

#endif
