/* A function that a program looks up on libmpi's own handle, or that a profiler looks up with
 * RTLD_NEXT, would miss our wrapper and see the launcher's ranks. It gets the wrapper of the
 * function's PMPI name instead, which leads to the same code in MPI and past any profiler. */
#include "shim/deep_binding.h"
#include "shim/entries.h"
#include "shim/loaded_objects.h"
#include "shim/lookup.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* dlsym answers by who has called it, so we must jump to it and not call it. Compilers do that only
 * on these processors. */
#if defined(__x86_64__) || defined(__aarch64__)

/* A sanitizer calls dlsym before it can run instrumented code. */
#define UNINSTRUMENTED __attribute__((no_sanitize("address", "undefined"), no_instrument_function))

#ifdef __clang__
#define JUMPS
#define JUMP __attribute__((musttail)) return
#else
#define JUMPS __attribute__((optimize("O2", "optimize-sibling-calls")))
#define JUMP return
#endif

static const char in_this_library = 0;

struct search {
    const char *name;
    const void *after; /* if not NULL, only objects after the one that holds this count */
    void *found;
};

static void *address_in(const struct rr_object *object, const char *name) {
    const ElfW(Sym) *symbol = rr_symbol_named(object, name);
    return symbol && symbol->st_value ? (void *)(object->mapping->dlpi_addr + symbol->st_value)
                                      : NULL;
}

static bool find_own(const struct rr_object *object, void *data) {
    struct search *search = data;
    if (!rr_object_holds(object, &in_this_library))
        return false;
    search->found = address_in(object, search->name);
    return true;
}

static bool find_later(const struct rr_object *object, void *data) {
    struct search *search = data;
    if (!search->after)
        search->found = address_in(object, search->name);
    else if (rr_object_holds(object, search->after))
        search->after = NULL;
    return search->found;
}

static void *search_for(const char *name, const void *after,
                        bool (*test)(const struct rr_object *, void *)) {
    struct search search = {.name = name, .after = after};
    rr_any_object(test, &search);
    return search.found;
}

/* NULL unless the look-up would give a function that one of our wrappers leads to. Another MPI's,
 * as under a library that translates between ABIs, is not ours to change. */
__attribute__((noinline)) static void *wrapper_for(void *handle, const char *name,
                                                   const void *caller) {
    char pmpi_name[RR_NAME_SIZE + 1];
    snprintf(pmpi_name, sizeof pmpi_name, "%c%s", name[0] == 'm' ? 'p' : 'P', name);
    const char *wrapped = search_for(pmpi_name, NULL, find_own) ? pmpi_name : name;
    void *wrapper = search_for(wrapped, NULL, find_own);
    if (!wrapper)
        return NULL;
    const void *found =
        handle == RTLD_NEXT ? search_for(name, caller, find_later) : rr_libc_dlsym()(handle, name);
    return found && rr_same_object(found, rr_find_next(wrapped)) ? wrapper : NULL;
}

/* Not strstr, which a sanitizer may be about to look up. */
UNINSTRUMENTED static bool may_be_of_mpi(const char *name) {
    name += (name[0] | ' ') == 'p' || name[0] == 'o';
    return (name[0] | ' ') == 'm' && (name[1] | ' ') == 'p' && (name[2] | ' ') == 'i';
}

/* Another preload may wrap dlsym too. */
UNINSTRUMENTED __attribute__((noinline)) static rr_symbol_lookup *next_dlsym(void) {
    static rr_symbol_lookup *_Atomic next;
    if (!next)
        next = (rr_symbol_lookup *)rr_libc_dlsym()(RTLD_NEXT, "dlsym");
    return next;
}

RR_EXPORT UNINSTRUMENTED JUMPS void *dlsym(void *handle, const char *name) {
    if (handle != RTLD_DEFAULT && handle != RTLD_NEXT)
        rr_before_look_up_in(handle);
    void *wrapper = handle != RTLD_DEFAULT && may_be_of_mpi(name)
                        ? wrapper_for(handle, name, __builtin_return_address(0))
                        : NULL;
    if (wrapper)
        return wrapper;
    JUMP next_dlsym()(handle, name);
}

#endif
