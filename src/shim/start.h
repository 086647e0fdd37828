/* What happens once MPI is initialised. */
#ifndef RADIXRANK_SHIM_START_H
#define RADIXRANK_SHIM_START_H

#include "abi/mpi_family.h"

/* Reorders the world as the settings ask, leaves it alone, or ends the job. */
void rr_start(void);

#if RR_HAS_MPI_4_CALLS
/* After MPI_Session_init. It waits for no other process. */
void rr_session_opened(void);

/* Each comes before a call about process sets. If the answer depends on an order that no MPI_Init
 * has decided, it waits for all processes and decides it. */
void rr_before_listing_sets(MPI_Session session);
void rr_before_describing_set(MPI_Session session, const char *name);
void rr_before_group_of_set(MPI_Session session, const char *name);
#endif

#endif
