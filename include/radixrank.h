/* radixrank's C interface. Programs need none of it to be reordered; see radixrank(7). */
#ifndef RADIXRANK_H
#define RADIXRANK_H

#ifdef __cplusplus
extern "C" {
#endif

/* The library's release, such as "0.1.0". Callable at any time, from any thread. */
const char *radixrank_version(void);

#ifdef __cplusplus
}
#endif

#endif
