#include "shim/unknown_functions.h"

#include "abi/abis.h"
#include "shim/loaded_objects.h"
#include "shim/mpi_library.h"

#include <stdio.h>

struct search {
    const void *mpi;
    const char *name;
    const char *file;
};

static bool has_unknown(const struct rr_object *object, void *data) {
    struct search *search = data;
    bool is_mpi = rr_object_holds(object, search->mpi);
    for (size_t i = 1, count = rr_symbol_count(object); i < count; i++) {
        const ElfW(Sym) *symbol = &object->symbols[i];
        const char *name = object->names + symbol->st_name;
        if (symbol->st_shndx == SHN_UNDEF ? !is_mpi && rr_is_unknown_extension(name)
                                          : ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT &&
                                                rr_is_unknown_export(name, is_mpi)) {
            search->name = name + (name[0] == 'P');
            search->file = object->mapping->dlpi_name;
            return is_mpi || !rr_is_fortran_binding(object, rr_object_defines);
        }
    }
    return false;
}

bool rr_has_unknown_function(char *message, size_t size) {
    struct search search = {.mpi = rr_mpi_library()};
    if (!rr_any_object(has_unknown, &search))
        return false;
    snprintf(message, size,
             "%.300s %s %.100s, which radixrank " PACKAGE_VERSION " does not know. It may take a "
             "communicator, and would then miss the order.\nInstall a later radixrank, or have the "
             "launcher place the ranks: see `radixrank run --via launcher`.",
             *search.file ? search.file : "the program",
             rr_is_unknown_extension(search.name) ? "calls" : "has", search.name);
    return true;
}
