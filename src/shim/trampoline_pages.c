#include "shim/trampoline_pages.h"

#include <stdint.h>
#include <sys/mman.h>

struct trampoline {
    uint32_t code[4];
    const void *element;
    rr_function target;
};

#if defined(__x86_64__) && defined(__LP64__)
/* movq element(%rip), %xmm0; jmp *target(%rip) */
#define CODE {0x057e0ff3, 0x00000008, 0x000a25ff, 0xcccc0000}
#elif defined(__aarch64__) && defined(__AARCH64EL__)
/* ldr d0, element; ldr x16, target; br x16 */
#define CODE {0x5c000080, 0x580000b0, 0xd61f0200}
#else
#define CODE {0}
#endif

const char *rr_make_trampolines(rr_function target, const void *data, size_t element_bytes,
                                size_t count) {
    struct trampoline one = {.code = CODE, .target = target};
    size_t bytes = count * RR_TRAMPOLINE_BYTES;
    char *pages = one.code[0] == 0 ? MAP_FAILED
                                   : mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        one.element = (const char *)data + i * element_bytes;
        memcpy(pages + i * RR_TRAMPOLINE_BYTES, &one, sizeof one);
    }
    __builtin___clear_cache(pages, pages + bytes);
    if (mprotect(pages, bytes, PROT_READ | PROT_EXEC) == 0)
        return pages;
    munmap(pages, bytes);
    return NULL;
}
