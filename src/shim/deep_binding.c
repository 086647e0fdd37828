#include "shim/deep_binding.h"

#include "shim/loaded_objects.h"
#include "shim/mpi_library.h"
#include "shim/redirect.h"

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

static atomic_bool has_begun;

static void rebind_among(const struct rr_object *object, struct rr_relocations relocations,
                         bool may_be_unbound, const struct rr_object *libmpi) {
    for (size_t i = 0; i < relocations.count; i++) {
        const ElfW(Sym) *symbol = rr_symbol_of(object, &relocations.all[i]);
        ElfW(Addr) *place = rr_place_of(object, &relocations.all[i]);
        if (!symbol || !place || symbol->st_shndx != SHN_UNDEF)
            continue;
        const char *name = object->names + symbol->st_name;
        bool may_miss_us = rr_object_holds(libmpi, (const void *)*place) ||
                           (may_be_unbound && rr_object_holds(object, (const void *)*place));
        const void *first =
            may_miss_us && rr_symbol_named(libmpi, name) ? rr_definition_of(name) : NULL;
        if (first && !rr_object_holds(libmpi, first) && strstr(name, "MPI"))
            rr_overwrite(object, place, (ElfW(Addr))first);
    }
}

/* One that needs another MPI, as behind a translator of ABIs, is bound deeply for good reason. */
static bool rebind(const struct rr_object *object, void *libmpi) {
    bool is_program = !*object->mapping->dlpi_name;
    if (!is_program && rr_object_needs(object, rr_soname_of(libmpi))) {
        rebind_among(object, object->at_load, false, libmpi);
        rebind_among(object, object->of_calls, true, libmpi);
    }
    return false;
}

static bool rebind_users_of(const struct rr_object *object, void *in_libmpi) {
    if (!rr_object_holds(object, in_libmpi))
        return false;
    rr_any_object(rebind, (void *)object);
    return true;
}

void rr_undo_deep_binding(void) {
    has_begun = true;
    rr_any_object(rebind_users_of, (void *)rr_mpi_library());
}

static bool count_loads(const struct rr_object *object, void *loads) {
    *(uintptr_t *)loads = object->mapping->dlpi_adds;
    return true;
}

void rr_before_look_up_in(const void *handle) {
    static _Atomic uintptr_t last_seen;
    uintptr_t loads = 0;
    if (has_begun && rr_any_object(count_loads, &loads) &&
        atomic_exchange(&last_seen, (uintptr_t)handle + loads) != (uintptr_t)handle + loads)
        rr_undo_deep_binding();
}
