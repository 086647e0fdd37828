/* What happens once MPI is initialised. */
#ifndef RADIXRANK_SHIM_START_H
#define RADIXRANK_SHIM_START_H

#include "abi/mpi_family.h"

/* Reorders the world as the settings ask, leaves it alone, or ends the job. */
void rr_start(void);

#if RR_HAS_MPI_4_CALLS
/* The same for the process sets of a session that comes before any MPI_Init. */
void rr_start_session(MPI_Session session);
#endif

#endif
