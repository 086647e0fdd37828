/* Error handlers carry no user data, so each distinct callback gets a trampoline of its own from
 * a fixed pool. A trampoline passes on eight words whatever the signature, since MPICH registers
 * Fortran and C++ callbacks through the C functions. */
#include "shim/callbacks.h"

#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/world.h"

#include <stdatomic.h>

enum { POOL_SIZE = 512, WORDS = 8 };

static struct {
    _Atomic rr_word callback;
    enum rr_callback_kind kind;
} pool[POOL_SIZE];
static atomic_uint pool_used;

static unsigned long handler_calls;
static _Thread_local unsigned long latest_handler_call;

static unsigned long latest_in_this_thread(void) { return latest_handler_call; }

const struct rr_handler_calls rr_handler_calls = {.count = &handler_calls,
                                                  .latest_in_this_thread = latest_in_this_thread};

static int dispatch(unsigned slot, rr_word *a) __attribute__((noinline));

#define TRAMPOLINE(n)                                                                              \
    static int trampoline_##n(rr_word a, rr_word b, rr_word c, rr_word d, rr_word e, rr_word f,    \
                              rr_word g, rr_word h) {                                              \
        return dispatch(0##n, (rr_word[WORDS]){a, b, c, d, e, f, g, h});                           \
    }
#define ADDRESS(n) (rr_function) trampoline_##n,
#define TIMES_8(m, n) m(n##0) m(n##1) m(n##2) m(n##3) m(n##4) m(n##5) m(n##6) m(n##7)
/* clang-format off */
#define TIMES_64(m, n) TIMES_8(m, n##0) TIMES_8(m, n##1) TIMES_8(m, n##2) TIMES_8(m, n##3)         \
                       TIMES_8(m, n##4) TIMES_8(m, n##5) TIMES_8(m, n##6) TIMES_8(m, n##7)
#define TIMES_512(m) TIMES_64(m, 0) TIMES_64(m, 1) TIMES_64(m, 2) TIMES_64(m, 3)                   \
                     TIMES_64(m, 4) TIMES_64(m, 5) TIMES_64(m, 6) TIMES_64(m, 7)
TIMES_512(TRAMPOLINE)
static const rr_function trampolines[POOL_SIZE] = {TIMES_512(ADDRESS)};
/* clang-format on */

static unsigned slots_in_use(void) {
    unsigned used = pool_used;
    return used < POOL_SIZE ? used : POOL_SIZE;
}

/* A proxy converts the arguments to another language, so it must get the callback itself. */
static rr_word without_trampoline(rr_word function) {
    for (unsigned slot = 0; slot < slots_in_use(); slot++)
        if ((rr_word)trampolines[slot] == function)
            return pool[slot].callback;
    return function;
}

static int dispatch(unsigned slot, rr_word *a) {
    rr_word real = 0;
    int fortran_real = rr_world.fortran_real;
    switch (pool[slot].kind) {
    case RR_ATTRIBUTE_CALLBACK:
    case RR_HANDLER_BY_VALUE:
        a[0] = rr_unswap(a[0]);
        break;
    case RR_HANDLER:
        a[0] = rr_unswap_pointee(a[0], &real);
        break;
    case RR_FORTRAN_HANDLE:
        if (rr_world.active && a[0] && *(const int *)a[0] == rr_world.fortran_reordered)
            a[0] = (rr_word)&fortran_real;
        break;
    case RR_KEYVAL_PROXY:
        a[0] = without_trampoline(a[0]);
        a[1] = rr_unswap(a[1]);
        break;
    case RR_HANDLER_PROXY:
        a[1] = rr_unswap_pointee(a[1], &real);
        a[3] = without_trampoline(a[3]);
        break;
    }
    /* A failed call inside another callback is not the failure of the call that runs it. */
    bool is_handler = pool[slot].kind == RR_HANDLER || pool[slot].kind == RR_HANDLER_BY_VALUE;
    unsigned long latest =
        is_handler ? __atomic_add_fetch(&handler_calls, 1, __ATOMIC_RELAXED) : latest_handler_call;
    int status = ((rr_call)pool[slot].callback)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    latest_handler_call = latest;
    return status;
}

rr_word rr_callback(const struct rr_entry *e, rr_word callback, enum rr_callback_kind kind) {
    if (!callback || !e->wraps_callbacks)
        return callback;
    for (unsigned slot = 0; slot < slots_in_use(); slot++)
        if (pool[slot].callback == callback && pool[slot].kind == kind)
            return (rr_word)trampolines[slot];

    unsigned slot = pool_used++;
    if (slot == POOL_SIZE)
        rr_say("the program has more than %d distinct attribute and error callbacks.\n"
               "Further ones still run, but get another handle in place of MPI_COMM_WORLD.",
               POOL_SIZE);
    if (slot >= POOL_SIZE)
        return callback;
    pool[slot].kind = kind;
    pool[slot].callback = callback;
    return (rr_word)trampolines[slot];
}
