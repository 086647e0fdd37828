/* Code that serves every ABI holds a handle, or any other argument of MPI, in a machine word: a
 * parameter declared as int would cut another ABI's pointer short. On Linux each argument has a
 * register or a stack slot of that size, unless it is a float or wider than a pointer. Only the low
 * half of a word that holds an int is defined. */
#ifndef RADIXRANK_ABI_WORD_H
#define RADIXRANK_ABI_WORD_H

#include <stdint.h>

typedef uintptr_t rr_word;

#endif
