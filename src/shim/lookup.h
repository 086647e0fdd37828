/* Finds MPI in a process, however it was loaded. */
#ifndef RADIXRANK_SHIM_LOOKUP_H
#define RADIXRANK_SHIM_LOOKUP_H

#include <stdbool.h>

typedef void *rr_symbol_lookup(void *handle, const char *name);

/* For our own look-ups, which must not come to our wrapper of dlsym. */
rr_symbol_lookup *rr_libc_dlsym(void);

/* The definition that the application would have got without us, or NULL. */
void *rr_find_next(const char *name);

/* The same for a call from that address, whose library may have come with a definition. */
void *rr_find_next_for(const void *caller, const char *name);

/* One of MPI's variables, or NULL. */
void *rr_find_variable(const char *name);

bool rr_same_object(const void *first, const void *second);

/* Whether the file that holds an address itself defines `name`. */
bool rr_file_defines(const void *address, const char *name);

/* The file that holds an address; "?" if none does. */
const char *rr_object_path(const void *address);

/* Whether the program or one of its libraries was linked to libradixrank.so. */
bool rr_is_linked(void);

#endif
