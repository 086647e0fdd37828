/* What happens once MPI is initialised. */
#ifndef RADIXRANK_SHIM_START_H
#define RADIXRANK_SHIM_START_H

/* Reorders the world as the settings ask, leaves it alone, or ends the job. */
void rr_start(void);

#endif
