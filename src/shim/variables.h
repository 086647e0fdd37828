/* This process's RADIXRANK_ variables. */
#ifndef RADIXRANK_SHIM_VARIABLES_H
#define RADIXRANK_SHIM_VARIABLES_H

#include "abi/requests.h"

extern const struct rr_settings rr_variables;

/* Whether there is any. The one that names a site's config file does not count. */
bool rr_has_settings(void);

/* How long to wait for the others in a job of that size. */
double rr_timeout_seconds(int size);

#endif
