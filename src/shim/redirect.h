/* Sends a process's calls of a function of libc to one of ours. Unlike an export of that name, it
 * touches no process that has not asked for it. */
#ifndef RADIXRANK_SHIM_REDIRECT_H
#define RADIXRANK_SHIM_REDIRECT_H

/* The function that calls of that name reach; NULL if there is none. */
void *rr_definition_of(const char *name);

/* In the objects that are loaded now. */
void rr_redirect_calls(const char *name, const void *from, const void *to);

/* Also in those that are loaded later. `*next` gets the function that the calls had reached, before
 * the first comes to `hook`. Nothing happens if there is none. */
void rr_intercept(const char *name, const void *hook, void **next);

#endif
