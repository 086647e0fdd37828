/* A library that is loaded with RTLD_DEEPBIND, as Julia loads all, finds libmpi before any preload.
 * Its calls would see the launcher's ranks, so they are bound as any other library's are. */
#ifndef RADIXRANK_SHIM_DEEP_BINDING_H
#define RADIXRANK_SHIM_DEEP_BINDING_H

/* In the libraries that are loaded now. */
void rr_undo_deep_binding(void);

/* Once that has been called, in those that have come since. A program gets into a library that it
 * has loaded through dlsym on its handle. */
void rr_before_look_up_in(const void *handle);

#endif
