/* Makes sure that every rank has the library before any rank waits for the others. */
#ifndef RADIXRANK_SHIM_PRESENCE_CHECK_H
#define RADIXRANK_SHIM_PRESENCE_CHECK_H

#include "abi/word.h"

#include <stdbool.h>

/* Whether this process has a RADIXRANK_ variable. The one that names a site's config file does not
 * count. */
bool rr_has_settings(void);

/* Each is true if it holds for any rank. */
struct rr_presence {
    bool settings;
    bool linked; /* the program is linked to this library */
};

/* Decides the order, collectively over a communicator that was made from a session. */
typedef void rr_session_negotiation(rr_word everyone, struct rr_presence answers);

/* At MPI_Init. Ends the job if some rank never answers. A rank may be missing because it waits in
 * rr_meet_in_session: unless `negotiate` is NULL, the others then join it there, and call that. */
struct rr_presence rr_check_presence(rr_session_negotiation *negotiate);

/* Waits for all the processes of a session's mpi://WORLD and calls `negotiate`, or ends the job. */
void rr_meet_in_session(rr_word world, rr_session_negotiation *negotiate);

#endif
