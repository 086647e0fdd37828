#include "shim/absent_functions.h"

#include "shim/loaded_objects.h"
#include "shim/lookup.h"
#include "shim/mpi_library.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

/* More than we export. */
enum { MOST_SYMBOLS = 2048 };

/* Our own symbols. They are copied out, since no look-up may run inside rr_any_object. */
static struct dl_phdr_info own_mapping;
static struct rr_object own;
static size_t own_count;

static bool is_absent[MOST_SYMBOLS];
static bool is_probed[MOST_SYMBOLS];

static bool remember_if_own(const struct rr_object *object, void *data) {
    (void)data;
    if (!rr_object_holds(object, &own))
        return false;
    own_mapping = (struct dl_phdr_info){.dlpi_addr = object->mapping->dlpi_addr,
                                        .dlpi_phdr = object->mapping->dlpi_phdr,
                                        .dlpi_phnum = object->mapping->dlpi_phnum};
    own = *object;
    own.mapping = &own_mapping;
    return true;
}

static const char *own_name(size_t index) { return own.names + own.symbols[index].st_name; }

/* 0 if we have none of that name. */
static size_t own_index(const char *name) {
    for (size_t i = 1; i < own_count; i++)
        if (own.symbols[i].st_shndx != SHN_UNDEF && strcmp(own_name(i), name) == 0)
            return i;
    return 0;
}

static void count_own_symbols(void) {
    size_t count = rr_symbol_count(&own);
    own_count = count < MOST_SYMBOLS ? count : MOST_SYMBOLS;
}

/* Notes each weak reference that has found one of our functions, and clears it if that is absent.
 */
static bool visit_weak_references(const struct rr_object *object, void *any_found) {
    for (size_t i = 0; i < object->at_load.count; i++) {
        const ElfW(Rela) *relocation = &object->at_load.all[i];
        const ElfW(Sym) *symbol = rr_symbol_of(object, relocation);
        if (!symbol || symbol->st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) != STB_WEAK)
            continue;
        ElfW(Addr) *place = rr_place_of(object, relocation);
        if (!place || !rr_object_holds(&own, (const void *)*place))
            continue;
        if (own_count == 0)
            count_own_symbols();
        size_t index = own_index(object->names + symbol->st_name);
        is_probed[index] = *(bool *)any_found = true;
        if (is_absent[index])
            rr_overwrite(object, place, 0);
    }
    return false;
}

static bool is_wrapper(size_t index) {
    return own.symbols[index].st_shndx != SHN_UNDEF &&
           strncmp(own_name(index), "radixrank_", strlen("radixrank_")) != 0;
}

/* Of the C interface, which is all in one file. A language binding may be loaded later. */
static bool is_c_function(const char *name) {
    name += name[0] == 'P';
    const char *stem = strchr(name, '_');
    return strncmp(name, "MPI", 3) == 0 && name[3] != 'I' && stem && stem[1] && stem[2] >= 'a' &&
           stem[2] <= 'z';
}

/* `find` gives the definition that comes after ours. The loader passes over a symbol whose value
 * is 0. */
static void withdraw(void *(*find)(const char *name), bool has_mpi) {
    bool any_probed = false;
    rr_any_object(visit_weak_references, &any_probed);
    if (has_mpi)
        count_own_symbols();
    for (size_t i = 1; i < own_count; i++) {
        bool may_unexport = has_mpi && is_wrapper(i) && is_c_function(own_name(i));
        is_absent[i] = (may_unexport || (is_probed[i] && is_wrapper(i))) && !find(own_name(i));
        if (is_absent[i] && may_unexport)
            rr_overwrite(&own, &own.symbols[i].st_value, 0);
    }
    if (any_probed)
        rr_any_object(visit_weak_references, &any_probed);
}

static atomic_bool withdrawn;

/* A search of every object would run other libraries' constructors out of their order. */
static void *find_in_linked_libraries(const char *name) {
    void *symbol = rr_libc_dlsym()(RTLD_NEXT, name);
    dlerror(); /* The application must not read our failed searches as its own. */
    return symbol;
}

/* A program with no MPI may load one later, so it keeps our exports. */
__attribute__((constructor)) static void withdraw_at_load(void) {
    if (!rr_any_object(remember_if_own, NULL))
        return;
    withdrawn = find_in_linked_libraries("PMPI_Get_version") != NULL;
    withdraw(find_in_linked_libraries, withdrawn);
}

static void *find_anywhere(const char *name) {
    return is_c_function(name) ? rr_find_in_mpi(name) : rr_find_next(name);
}

void rr_withdraw_absent_functions(void) {
    /* Another library's constructor may call MPI before ours has run. */
    if (own.symbols && !withdrawn && rr_mpi_library() && !atomic_exchange(&withdrawn, true))
        withdraw(find_anywhere, true);
}

bool rr_was_probed(const char *name) {
    size_t index = own_index(name);
    return index != 0 && is_probed[index];
}
