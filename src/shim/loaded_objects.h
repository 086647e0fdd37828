/* Reads the dynamic symbols of the program and of its libraries, as the loader has mapped them. */
#ifndef RADIXRANK_SHIM_LOADED_OBJECTS_H
#define RADIXRANK_SHIM_LOADED_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

struct rr_relocations {
    const ElfW(Rela) * all;
    size_t count;
};

struct rr_object {
    const struct dl_phdr_info *mapping;
    const ElfW(Dyn) * dynamic;
    const char *names;
    ElfW(Sym) * symbols;
    struct rr_relocations at_load;  /* they bind a symbol's address when the object is loaded */
    struct rr_relocations of_calls; /* these may do so at a first call */
};

/* Stops at the first object for which `test` holds. That runs under a lock of the loader, so it may
 * call neither dlopen nor dlsym. */
bool rr_any_object(bool (*test)(const struct rr_object *object, void *data), void *data);

size_t rr_symbol_count(const struct rr_object *object);

/* NULL if the relocation names none. */
const ElfW(Sym) * rr_symbol_of(const struct rr_object *object, const ElfW(Rela) * relocation);

/* The word that it sets; NULL if that is not aligned. */
ElfW(Addr) * rr_place_of(const struct rr_object *object, const ElfW(Rela) * relocation);

/* NULL unless the object itself defines it. */
const ElfW(Sym) * rr_symbol_named(const struct rr_object *object, const char *name);

bool rr_object_holds(const struct rr_object *object, const void *address);
const char *rr_soname_of(const struct rr_object *object); /* "" if it has none */
bool rr_object_needs(const struct rr_object *object, const char *soname);

/* `object` is a struct rr_object. */
bool rr_object_defines(const void *object, const char *name);

/* Writes a word of an object, also in a page that the loader has made read-only. Does nothing if
 * the system forbids that. */
void rr_overwrite(const struct rr_object *object, ElfW(Addr) * place, ElfW(Addr) value);

#endif
