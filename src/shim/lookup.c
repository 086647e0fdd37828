#include "shim/lookup.h"

#include "shim/loaded_objects.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const char in_this_library = 0;

/* A sanitizer calls dlsym before it can run instrumented code. The versions are those of every
 * glibc on x86-64, and on 64-bit Arm and POWER. */
__attribute__((no_sanitize("address", "undefined"))) rr_symbol_lookup *rr_libc_dlsym(void) {
    static const char *const versions[] = {"GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.34"};
    static rr_symbol_lookup *_Atomic found;
    for (size_t i = 0; !found && i < sizeof versions / sizeof *versions; i++)
        found = (rr_symbol_lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return found ? found : dlsym;
}

bool rr_same_object(const void *first, const void *second) {
    Dl_info a;
    Dl_info b;
    return dladdr(first, &a) && dladdr(second, &b) && a.dli_fbase == b.dli_fbase;
}

const char *rr_object_path(const void *address) {
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname ? info.dli_fname : "?";
}

bool rr_file_defines(const void *address, const char *name) {
    void *handle = dlopen(rr_object_path(address), RTLD_LAZY | RTLD_NOLOAD);
    void *symbol = handle ? rr_libc_dlsym()(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    dlerror(); /* The application must not read our failed searches as its own. */
    return symbol && rr_same_object(symbol, address);
}

struct object_query {
    int skip;
    char path[4096];
};

static int copy_path(struct dl_phdr_info *object, size_t size, void *data) {
    struct object_query *query = data;
    (void)size;
    if (query->skip-- > 0)
        return 0;
    snprintf(query->path, sizeof query->path, "%s", object->dlpi_name);
    return 1;
}

static void *find_in(void *handle, const char *name) {
    void *symbol = handle ? rr_libc_dlsym()(handle, name) : NULL;
    return symbol && !rr_same_object(symbol, &in_this_library) ? symbol : NULL;
}

/* Python and Julia load MPI with dlopen, out of RTLD_NEXT's sight. Objects are asked in load
 * order, so a module's own profiler is found before the libmpi under it. The handle that answered
 * is kept, and with it the addresses that it gave. */
static void *find_in_private_objects(const char *name) {
    static void *_Atomic last_answer;
    void *symbol = find_in(last_answer, name);
    for (int index = 1; !symbol; index++) {
        /* One path per pass, since dlopen must not run inside dl_iterate_phdr. */
        struct object_query query = {.skip = index};
        if (!dl_iterate_phdr(copy_path, &query))
            break;
        void *handle = dlopen(query.path, RTLD_LAZY | RTLD_NOLOAD);
        symbol = find_in(handle, name);
        if (symbol)
            last_answer = handle;
        else if (handle)
            dlclose(handle);
    }
    return symbol;
}

static bool is_other_that_defines(const struct rr_object *object, void *name) {
    return !rr_object_holds(object, &in_this_library) && rr_object_defines(object, name);
}

void *rr_find_next(const char *name) {
    void *symbol = rr_libc_dlsym()(RTLD_NEXT, name);
    /* Opening every object in vain takes far longer than this test. */
    if (!symbol && rr_any_object(is_other_that_defines, (void *)name))
        symbol = find_in_private_objects(name);
    dlerror(); /* The application must not read our failed searches as its own. */
    return symbol;
}

void *rr_find_next_for(const void *caller, const char *name) {
    void *symbol = rr_libc_dlsym()(RTLD_NEXT, name);
    void *handle = symbol ? NULL : dlopen(rr_object_path(caller), RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        symbol = find_in(handle, name);
        dlclose(handle);
    }
    dlerror(); /* The application must not read our failed searches as its own. */
    return symbol ? symbol : rr_find_next(name);
}

void *rr_find_variable(const char *name) {
    /* An executable holds its own copy of the variables that it names, and that copy counts. */
    void *symbol = rr_libc_dlsym()(RTLD_DEFAULT, name);
    return symbol ? symbol : rr_find_next(name);
}

static bool needs_us(const struct rr_object *object, void *data) {
    (void)data;
    return rr_object_needs(object, "libradixrank.so");
}

bool rr_is_linked(void) { return rr_any_object(needs_us, NULL); }
