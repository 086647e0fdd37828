/* Finds out at MPI_Init whether the ranks are to negotiate: rank 0 must ask for something, and all
 * must have the library. No collective serves for that, since it could match one that a rank
 * without the library makes. */
#ifndef RADIXRANK_SHIM_ROLL_CALL_H
#define RADIXRANK_SHIM_ROLL_CALL_H

#include "shim/session_meeting.h"

/* Before MPI starts, in MPI_Init or in a session that comes before it. */
void rr_prepare_roll_call(bool in_session);

/* After MPI_Init. True on all ranks or on none. If settings go unserved, it warns or ends the job.
 * A rank may be late because it waits in rr_meet_in_session: unless `negotiate` is NULL, the others
 * then join it there. */
bool rr_call_roll(rr_session_negotiation *negotiate, struct rr_job_facts *facts);

#endif
