/* We export the functions of every MPI. A program that asks whether its own has one, with a weak
 * reference or with dlsym, must get the answer that it would get without us. mpi4py asks so. */
#ifndef RADIXRANK_SHIM_ABSENT_FUNCTIONS_H
#define RADIXRANK_SHIM_ABSENT_FUNCTIONS_H

#include <stdbool.h>

/* Once the process has an MPI: takes the functions that it lacks out of our exports, and makes weak
 * references to them null. For an MPI that the program is linked to, it has run before main. */
void rr_withdraw_absent_functions(void);

/* Whether a weak reference to the function had found ours before that. */
bool rr_was_probed(const char *name);

#endif
