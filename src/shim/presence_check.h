/* Makes sure that every rank has the library before any rank waits for the others. */
#ifndef RADIXRANK_SHIM_PRESENCE_CHECK_H
#define RADIXRANK_SHIM_PRESENCE_CHECK_H

#include "abi/mpi_family.h"

#include <stdbool.h>

/* Whether this process has a RADIXRANK_ variable. */
bool rr_has_settings(void);

/* Each is true if it holds for any rank. */
struct rr_presence {
    bool settings;
    bool linked; /* the program is linked to this library */
};

/* Ends the job if some rank never answers. */
struct rr_presence rr_check_presence(MPI_Comm everyone);

#endif
