#include "shim/deep_binding.h"

#include "shim/loaded_objects.h"
#include "shim/mpi_library.h"
#include "shim/redirect.h"

#include <stdatomic.h>
#include <stdint.h>

static atomic_bool has_begun;

struct libraries {
    const struct rr_object *mpi;
    const struct rr_object *own;
};

static void rebind_among(const struct rr_object *object, struct rr_relocations relocations,
                         bool may_be_unbound, const struct libraries *libraries) {
    for (size_t i = 0; i < relocations.count; i++) {
        const ElfW(Sym) *symbol = rr_symbol_of(object, &relocations.all[i]);
        ElfW(Addr) *place = rr_place_of(object, &relocations.all[i]);
        if (!symbol || !place || symbol->st_shndx != SHN_UNDEF)
            continue;
        const char *name = object->names + symbol->st_name;
        bool may_miss_us = rr_object_holds(libraries->mpi, (const void *)*place) ||
                           (may_be_unbound && rr_object_holds(object, (const void *)*place));
        /* Of a function that we do not wrap, the first definition may be a private stand-in. */
        const ElfW(Sym) *wrapper = may_miss_us ? rr_symbol_named(libraries->own, name) : NULL;
        const void *first = wrapper && wrapper->st_value && rr_symbol_named(libraries->mpi, name)
                                ? rr_definition_of(name)
                                : NULL;
        if (first)
            rr_overwrite(object, place, (ElfW(Addr))first);
    }
}

/* One that needs another MPI, as behind a translator of ABIs, is bound deeply for good reason. */
static bool rebind(const struct rr_object *object, void *data) {
    const struct libraries *libraries = data;
    bool is_program = !*object->mapping->dlpi_name;
    if (!is_program && rr_object_needs(object, rr_soname_of(libraries->mpi))) {
        rebind_among(object, object->at_load, false, libraries);
        rebind_among(object, object->of_calls, true, libraries);
    }
    return false;
}

/* These two nest, since an rr_object lasts only for its visit. */
static bool with_own(const struct rr_object *object, void *mpi) {
    if (!rr_object_holds(object, (const void *)&has_begun))
        return false;
    rr_any_object(rebind, &(struct libraries){.mpi = mpi, .own = object});
    return true;
}

static bool with_mpi(const struct rr_object *object, void *in_libmpi) {
    return rr_object_holds(object, in_libmpi) && rr_any_object(with_own, (void *)object);
}

void rr_undo_deep_binding(void) {
    has_begun = true;
    rr_any_object(with_mpi, (void *)rr_mpi_library());
}

static bool count_loads(const struct rr_object *object, void *loads) {
    *(uintptr_t *)loads = object->mapping->dlpi_adds;
    return true;
}

void rr_before_look_up_in(const void *handle) {
    static _Atomic uintptr_t last_seen;
    uintptr_t loads = 0;
    if (!has_begun || !rr_any_object(count_loads, &loads) || last_seen == (uintptr_t)handle + loads)
        return;
    rr_undo_deep_binding();
    last_seen = (uintptr_t)handle + loads;
}
