/* Whether the MPI in this process is one that this build can wrap. */
#ifndef RADIXRANK_SHIM_COMPATIBILITY_H
#define RADIXRANK_SHIM_COMPATIBILITY_H

#include <stdbool.h>
#include <stddef.h>

/* False for serial stand-ins for MPI, which have no profiling interface. */
bool rr_has_real_mpi(void);

/* Handles of another MPI would be cut short even when only passed on, so the process ends. */
void rr_stop_if_foreign_mpi(void);

/* True, with a message, if MPI has functions that we do not wrap, or follows a later standard than
 * our mpi.h and so may have some. */
bool rr_mpi_is_newer(char *message, size_t size);

#endif
