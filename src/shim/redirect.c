#include "shim/redirect.h"

#include "shim/loaded_objects.h"

#include <string.h>

struct redirection {
    const char *name;
    ElfW(Addr) from;
    ElfW(Addr) to;
};

/* Not dlsym, which may give the executable's stub for the function. That would lead back to us. */
static bool find_definition(const struct rr_object *object, void *data) {
    struct redirection *search = data;
    const ElfW(Sym) *symbol = rr_symbol_named(object, search->name);
    if (!symbol || symbol->st_value == 0) /* a wrapper that has been withdrawn */
        return false;
    if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
        search->from = object->mapping->dlpi_addr + symbol->st_value;
    return true;
}

void *rr_definition_of(const char *name) {
    struct redirection search = {.name = name};
    rr_any_object(find_definition, &search);
    return (void *)search.from;
}

/* A call that has not been bound yet points into its own object. */
static void redirect_among(const struct rr_object *object, struct rr_relocations relocations,
                           bool may_be_unbound, const struct redirection *redirection) {
    for (size_t i = 0; i < relocations.count; i++) {
        const ElfW(Sym) *symbol = rr_symbol_of(object, &relocations.all[i]);
        ElfW(Addr) *place = rr_place_of(object, &relocations.all[i]);
        if (symbol && place && symbol->st_shndx == SHN_UNDEF &&
            (may_be_unbound || *place == redirection->from) &&
            strcmp(object->names + symbol->st_name, redirection->name) == 0 &&
            (*place == redirection->from || rr_object_holds(object, (const void *)*place)))
            rr_overwrite(object, place, redirection->to);
    }
}

static bool redirect_in(const struct rr_object *object, void *redirection) {
    redirect_among(object, object->at_load, false, redirection);
    redirect_among(object, object->of_calls, true, redirection);
    return false;
}

void rr_redirect_calls(const char *name, const void *from, const void *to) {
    rr_any_object(redirect_in, &(struct redirection){
                                   .name = name, .from = (ElfW(Addr))from, .to = (ElfW(Addr))to});
}

/* The loader adds the object's address to a symbol's value. A function may have a symbol for each
 * of its versions. */
static bool move_definition(const struct rr_object *object, void *data) {
    const struct redirection *redirection = data;
    if (!rr_object_holds(object, (const void *)redirection->from))
        return false;
    ElfW(Addr) base = object->mapping->dlpi_addr;
    for (size_t i = 1, count = rr_symbol_count(object); i < count; i++) {
        ElfW(Sym) *symbol = &object->symbols[i];
        if (base + symbol->st_value == redirection->from &&
            strcmp(object->names + symbol->st_name, redirection->name) == 0)
            rr_overwrite(object, &symbol->st_value, redirection->to - base);
    }
    return true;
}

void rr_intercept(const char *name, const void *hook, void **next) {
    void *definition = rr_definition_of(name);
    if (!definition || definition == hook)
        return;
    *next = definition;
    rr_any_object(move_definition, &(struct redirection){.name = name,
                                                         .from = (ElfW(Addr))definition,
                                                         .to = (ElfW(Addr))hook});
    rr_redirect_calls(name, definition, hook);
}
