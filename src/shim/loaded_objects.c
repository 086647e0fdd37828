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
    object.relocations = dynamic_table(&object, DT_RELA);
    if (object.relocations) {
        size_t without_symbol = dynamic_value(&object, DT_RELACOUNT); /* they come first */
        object.relocations += without_symbol;
        object.relocation_count =
            dynamic_value(&object, DT_RELASZ) / sizeof(ElfW(Rela)) - without_symbol;
    }
    return object.names && object.symbols && search->test(&object, search->data);
}

bool rr_any_object(bool (*test)(const struct rr_object *object, void *data), void *data) {
    return dl_iterate_phdr(visit, &(struct search){.test = test, .data = data}) != 0;
}

/* Only a hash table tells. In GNU's, the last symbol ends the chain that starts last. */
size_t rr_symbol_count(const struct rr_object *object) {
    const uint32_t *gnu = dynamic_table(object, DT_GNU_HASH);
    const Elf_Symndx *classic = dynamic_table(object, DT_HASH);
    if (classic || !gnu)
        return classic ? classic[1] : 0;
    uint32_t bucket_count = gnu[0];
    uint32_t first_hashed = gnu[1];
    const uint32_t *buckets = gnu + 4 + gnu[2] * (sizeof(ElfW(Addr)) / sizeof *gnu);
    const uint32_t *chains = buckets + bucket_count;
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (last < first_hashed)
        return first_hashed;
    while ((chains[last - first_hashed] & 1) == 0)
        last++;
    return (size_t)last + 1;
}

const ElfW(Sym) * rr_symbol_of(const struct rr_object *object, const ElfW(Rela) * relocation) {
    size_t index = relocation->r_info >> (sizeof relocation->r_info == 8 ? 32 : 8);
    return index != 0 ? &object->symbols[index] : NULL;
}

bool rr_object_holds(const struct rr_object *object, const void *address) {
    return address && segment(object->mapping, PT_LOAD, address);
}

bool rr_object_needs(const struct rr_object *object, const char *soname) {
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(object->names + entry->d_un.d_val, soname) == 0)
            return true;
    return false;
}

bool rr_object_defines(const void *object, const char *name) {
    const struct rr_object *o = object;
    for (size_t i = 1, count = rr_symbol_count(o); i < count; i++)
        if (o->symbols[i].st_shndx != SHN_UNDEF &&
            strcmp(o->names + o->symbols[i].st_name, name) == 0)
            return true;
    return false;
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
