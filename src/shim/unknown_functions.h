/* A function that we do not wrap would get the real world, while all others get the reordered one.
 */
#ifndef RADIXRANK_SHIM_UNKNOWN_FUNCTIONS_H
#define RADIXRANK_SHIM_UNKNOWN_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* True, with a message, if the program's MPI exports a standard function that we do not know, or
 * the program calls such an extension. An MPI's version would not tell: Open MPI 5 reports MPI 3.1.
 */
bool rr_has_unknown_function(char *message, size_t size);

#endif
