/* A program that a rank starts inherits the preload and the settings, which are not meant for it.
 */
#ifndef RADIXRANK_SHIM_HELPER_PROCESS_H
#define RADIXRANK_SHIM_HELPER_PROCESS_H

#include <stdbool.h>

/* Whether a rank that has loaded the runtime has started this process, however indirectly. No
 * variable could tell, since helpers are often given an environment that was saved earlier. */
bool rr_is_helper_of_rank(void);

#endif
