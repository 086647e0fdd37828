#include "shim/loaded_objects.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* 0 if there is none. */
static ElfW(Addr) dynamic_value(const struct rr_object *object, long tag) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

static void *dynamic_table(const struct rr_object *object, long tag) {
    ElfW(Addr) address = dynamic_value(object, tag);
    ElfW(Addr) base = object->mapping->dlpi_addr;
    return (void *)(address && address < base ? base + address
                                              : address); /* not always relocated */
}

/* Of that type, and holding the address unless that is NULL. */
static const ElfW(Phdr) *
    segment(const struct dl_phdr_info *mapping, unsigned type, const void *address) {
    for (const ElfW(Phdr) *s = mapping->dlpi_phdr; s < mapping->dlpi_phdr + mapping->dlpi_phnum;
         s++)
        if (s->p_type == type &&
            (!address || (uintptr_t)address - mapping->dlpi_addr - s->p_vaddr < s->p_memsz))
            return s;
    return NULL;
}

struct search {
    bool (*test)(const struct rr_object *object, void *data);
    void *data;
};

static int visit(struct dl_phdr_info *mapping, size_t size, void *data) {
    (void)size;
    const struct search *search = data;
    const ElfW(Phdr) *dynamic = segment(mapping, PT_DYNAMIC, NULL);
    if (!dynamic)
        return 0;
    struct rr_object object = {.mapping = mapping,
                               .dynamic = (const void *)(mapping->dlpi_addr + dynamic->p_vaddr)};
    object.names = dynamic_table(&object, DT_STRTAB);
    object.symbols = dynamic_table(&object, DT_SYMTAB);
    const ElfW(Rela) *at_load = dynamic_table(&object, DT_RELA);
    if (at_load) {
        size_t without_symbol = dynamic_value(&object, DT_RELACOUNT); /* they come first */
        object.at_load.all = at_load + without_symbol;
        object.at_load.count = dynamic_value(&object, DT_RELASZ) / sizeof *at_load - without_symbol;
    }
    if (dynamic_value(&object, DT_PLTREL) == DT_RELA) {
        object.of_calls.all = dynamic_table(&object, DT_JMPREL);
        object.of_calls.count = dynamic_value(&object, DT_PLTRELSZ) / sizeof *at_load;
    }
    return object.names && object.symbols && search->test(&object, search->data);
}

bool rr_any_object(bool (*test)(const struct rr_object *object, void *data), void *data) {
    return dl_iterate_phdr(visit, &(struct search){.test = test, .data = data}) != 0;
}

/* A bucket holds the index of its chain's first symbol. A chain ends at an odd entry. */
struct gnu_hash_table {
    uint32_t bucket_count; /* 0 if the object has no such table */
    uint32_t first_hashed;
    const uint32_t *buckets;
    const uint32_t *chains;
};

static struct gnu_hash_table gnu_hash_table_of(const struct rr_object *object) {
    const uint32_t *words = dynamic_table(object, DT_GNU_HASH);
    if (!words)
        return (struct gnu_hash_table){.bucket_count = 0};
    const uint32_t *buckets = words + 4 + words[2] * (sizeof(ElfW(Addr)) / sizeof *words);
    return (struct gnu_hash_table){.bucket_count = words[0],
                                   .first_hashed = words[1],
                                   .buckets = buckets,
                                   .chains = buckets + words[0]};
}

/* The index after the last symbol of the chain that starts at `first`. */
static size_t chain_end(const struct gnu_hash_table *table, size_t first) {
    if (first == 0 || first < table->first_hashed)
        return first;
    size_t last = first;
    while ((table->chains[last - table->first_hashed] & 1) == 0)
        last++;
    return last + 1;
}

/* Only a hash table tells. In GNU's, the last symbol ends the chain that starts last. */
size_t rr_symbol_count(const struct rr_object *object) {
    struct gnu_hash_table gnu = gnu_hash_table_of(object);
    const Elf_Symndx *classic = dynamic_table(object, DT_HASH);
    if (classic || gnu.bucket_count == 0)
        return classic ? classic[1] : 0;
    uint32_t last = 0;
    for (uint32_t i = 0; i < gnu.bucket_count; i++)
        last = gnu.buckets[i] > last ? gnu.buckets[i] : last;
    return last < gnu.first_hashed ? gnu.first_hashed : chain_end(&gnu, last);
}

const ElfW(Sym) * rr_symbol_of(const struct rr_object *object, const ElfW(Rela) * relocation) {
    size_t index = relocation->r_info >> (sizeof relocation->r_info == 8 ? 32 : 8);
    return index != 0 ? &object->symbols[index] : NULL;
}

ElfW(Addr) * rr_place_of(const struct rr_object *object, const ElfW(Rela) * relocation) {
    ElfW(Addr) address = object->mapping->dlpi_addr + relocation->r_offset;
    return address % sizeof address == 0 ? (ElfW(Addr) *)address : NULL;
}

bool rr_object_holds(const struct rr_object *object, const void *address) {
    return address && segment(object->mapping, PT_LOAD, address);
}

const char *rr_soname_of(const struct rr_object *object) {
    return object->names + dynamic_value(object, DT_SONAME);
}

bool rr_object_needs(const struct rr_object *object, const char *soname) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(object->names + entry->d_un.d_val, soname) == 0)
            return true;
    return false;
}

static uint32_t gnu_hash(const char *name) {
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return hash;
}

const ElfW(Sym) * rr_symbol_named(const struct rr_object *object, const char *name) {
    struct gnu_hash_table gnu = gnu_hash_table_of(object);
    size_t first = gnu.bucket_count ? gnu.buckets[gnu_hash(name) % gnu.bucket_count] : 1;
    size_t end = gnu.bucket_count ? chain_end(&gnu, first) : rr_symbol_count(object);
    for (const ElfW(Sym) *symbol = object->symbols + first; symbol < object->symbols + end;
         symbol++)
        if (symbol->st_shndx != SHN_UNDEF && strcmp(object->names + symbol->st_name, name) == 0)
            return symbol;
    return NULL;
}

bool rr_object_defines(const void *object, const char *name) {
    return rr_symbol_named(object, name) != NULL;
}

/* The loader protects only the whole pages of the part that is read-only after relocation. */
static int protection_at(const struct dl_phdr_info *mapping, const void *place,
                         uintptr_t page_size) {
    unsigned flags = segment(mapping, PT_LOAD, place)->p_flags;
    const ElfW(Phdr) *relro = segment(mapping, PT_GNU_RELRO, place);
    if (relro &&
        (uintptr_t)place < ((mapping->dlpi_addr + relro->p_vaddr + relro->p_memsz) & -page_size))
        return PROT_READ;
    return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

void rr_overwrite(const struct rr_object *object, ElfW(Addr) * place, ElfW(Addr) value) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)((uintptr_t)place & -page_size);
    int protection = protection_at(object->mapping, place, page_size);
    if (protection & PROT_WRITE) {
        *place = value;
    } else if (mprotect(page, page_size, protection | PROT_WRITE) == 0) {
        *place = value;
        mprotect(page, page_size, protection);
    }
}
