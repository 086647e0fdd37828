/* Error handlers carry no user data, so each distinct callback gets a trampoline of its own from
 * a pool, which grows if need be. A trampoline passes on eight words whatever the signature, since
 * MPICH registers Fortran and C++ callbacks through the C functions. */
#include "shim/callbacks.h"

#include "shim/message.h"
#include "shim/mpi_library.h"
#include "shim/trampoline_pages.h"
#include "shim/world.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { POOL_SIZE = 512, WORDS = 8 };

struct slot {
    rr_word callback;
    enum rr_callback_kind kind;
    rr_word trampoline;
    const struct slot *older;
};

static struct slot pool[POOL_SIZE];
static const struct slot *_Atomic newest;

static unsigned long handler_calls;
static _Thread_local unsigned long latest_handler_call;

static unsigned long latest_in_this_thread(void) { return latest_handler_call; }

const struct rr_handler_calls rr_handler_calls = {.count = &handler_calls,
                                                  .latest_in_this_thread = latest_in_this_thread};

static int dispatch(const struct slot *slot, rr_word *a) __attribute__((noinline));

#define TRAMPOLINE(n)                                                                              \
    static int trampoline_##n(rr_word a, rr_word b, rr_word c, rr_word d, rr_word e, rr_word f,    \
                              rr_word g, rr_word h) {                                              \
        return dispatch(&pool[0##n], (rr_word[WORDS]){a, b, c, d, e, f, g, h});                    \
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

static int later_trampoline(rr_word a, rr_word b, rr_word c, rr_word d, rr_word e, rr_word f,
                            rr_word g, rr_word h, double datum) {
    return dispatch(rr_trampoline_datum(datum), (rr_word[WORDS]){a, b, c, d, e, f, g, h});
}

/* A proxy converts the arguments to another language, so it must get the callback itself. */
static rr_word without_trampoline(rr_word function) {
    for (const struct slot *slot = newest; slot; slot = slot->older)
        if (slot->trampoline == function)
            return slot->callback;
    return function;
}

static int dispatch(const struct slot *slot, rr_word *a) {
    rr_word real = 0;
    int fortran_real = rr_world.fortran_real;
    switch (slot->kind) {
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
    bool is_handler = slot->kind == RR_HANDLER || slot->kind == RR_HANDLER_BY_VALUE;
    unsigned long latest =
        is_handler ? __atomic_add_fetch(&handler_calls, 1, __ATOMIC_RELAXED) : latest_handler_call;
    int status = ((rr_call)slot->callback)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    latest_handler_call = latest;
    return status;
}

/* NULL if the system gives no memory for it. */
static struct slot *fresh_slot(void) {
    static unsigned used;
    static struct slot *latest;
    static const char *code;
    unsigned index = used % POOL_SIZE;
    if (used < POOL_SIZE) {
        pool[index].trampoline = (rr_word)trampolines[index];
        return &pool[used++];
    }
    if (index == 0) {
        latest = calloc(POOL_SIZE, sizeof *latest);
        code = latest ? rr_make_trampolines((rr_function)later_trampoline, latest, sizeof *latest,
                                            POOL_SIZE)
                      : NULL;
        if (!code) {
            free(latest);
            return NULL;
        }
    }
    used++;
    latest[index].trampoline = (rr_word)(code + (size_t)index * RR_TRAMPOLINE_BYTES);
    return &latest[index];
}

rr_word rr_callback(const struct rr_entry *e, rr_word callback, enum rr_callback_kind kind) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static atomic_bool has_warned;
    if (!callback || !e->wraps_callbacks)
        return callback;
    for (const struct slot *slot = newest; slot; slot = slot->older)
        if (slot->callback == callback && slot->kind == kind)
            return slot->trampoline;

    pthread_mutex_lock(&mutex);
    struct slot *slot = fresh_slot();
    if (slot) {
        slot->callback = callback;
        slot->kind = kind;
        slot->older = newest;
        newest = slot;
    }
    pthread_mutex_unlock(&mutex);
    if (!slot && rr_world.active && !atomic_exchange(&has_warned, true))
        rr_say("warning: this system leaves room for %d distinct attribute and error callbacks.\n"
               "Further ones still run, but get another handle in place of MPI_COMM_WORLD.",
               POOL_SIZE);
    return slot ? slot->trampoline : callback;
}
