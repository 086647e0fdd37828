/* Brings all processes together where a session needs the order before MPI_Init has decided it. */
#ifndef RADIXRANK_SHIM_SESSION_MEETING_H
#define RADIXRANK_SHIM_SESSION_MEETING_H

#include "abi/runtime_interface.h"

/* Decides the order, collectively over a communicator that was made from a session. */
typedef void rr_session_negotiation(rr_word everyone, struct rr_job_facts facts);

/* Waits for all the processes of a session's mpi://WORLD and calls `negotiate`, or ends the job. */
void rr_meet_in_session(rr_word world, rr_session_negotiation *negotiate);

/* The same for a process in MPI_Init, which opens a session for that. */
void rr_meet_from_world(rr_session_negotiation *negotiate);

#endif
