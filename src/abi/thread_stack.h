/* The stack of a thread of ours. glibc takes the program's thread-local data out of it, and a
 * Fortran program's threadprivate arrays may be larger than the usual stack. */
#ifndef RADIXRANK_ABI_THREAD_STACK_H
#define RADIXRANK_ABI_THREAD_STACK_H

#include <link.h>
#include <stddef.h>

/* What the thread needs for itself. */
enum { RR_STACK_BYTES = 1 << 20 };

static inline int rr_add_thread_local_bytes(struct dl_phdr_info *object, size_t size, void *sum) {
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)sum += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
    return 0;
}

static inline size_t rr_thread_local_bytes(void) {
    size_t sum = 0;
    dl_iterate_phdr(rr_add_thread_local_bytes, &sum);
    return sum;
}

#endif
