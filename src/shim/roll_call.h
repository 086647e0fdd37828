/* Makes sure that every rank has the library before any rank waits for the others. */
#ifndef RADIXRANK_SHIM_ROLL_CALL_H
#define RADIXRANK_SHIM_ROLL_CALL_H

#include <stdbool.h>

/* Returns whether any rank has a RADIXRANK_ variable. Ends the job if some rank never answers. */
bool rr_roll_call(int rank, int size);

#endif
