/* What happens when MPI starts. */
#ifndef RADIXRANK_SHIM_START_H
#define RADIXRANK_SHIM_START_H

#include "abi/word.h"

#include <stdbool.h>

/* Before MPI_Init or MPI_Session_init. */
void rr_before_start(bool in_session);

/* Reorders the world as the settings ask, leaves it alone, or ends the job. */
void rr_start(void);

/* After MPI_Session_init. It waits for no other process. */
void rr_session_opened(void);

/* Each comes before a call about process sets. If the answer depends on an order that no MPI_Init
 * has decided, it waits for all processes and decides it. */
void rr_before_listing_sets(rr_word session);
void rr_before_describing_set(rr_word session, rr_word name);
void rr_before_group_of_set(rr_word session, rr_word name);

#endif
