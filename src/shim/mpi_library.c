#include "shim/mpi_library.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

struct rr_constants rr_mpi;

static const void *_Atomic library;
static enum rr_abi abi = RR_UNKNOWN_ABI;
static void *library_handle;
static void *comm_from_fortran;
static void *info_from_fortran;
static void *comm_to_fortran;

/* Some profilers define PMPI_Init too, and so does another copy of this library. */
static const void *find_library(void) {
    const void *init = rr_find_next("PMPI_Init");
    const void *in_mpi_alone = init ? rr_find_next("PMPI_Get_version") : NULL;
    if (in_mpi_alone)
        return in_mpi_alone;
    return init && !rr_file_defines(init, "radixrank_version") ? init : NULL;
}

static enum rr_abi abi_of(const void *found) {
    enum rr_abi judged = rr_abi_of(found, rr_file_defines);
    if (judged != RR_STANDARD_ABI)
        return judged;
    /* Any MPI 5 has this function. It gives -1 for an ABI of the MPI's own. */
    rr_call get_version = (rr_call)rr_find_next("MPI_Abi_get_version");
    int major = 0;
    int minor = 0;
    get_version((rr_word)&major, &minor);
    return major == 1 ? RR_STANDARD_ABI : RR_UNKNOWN_ABI;
}

static void *find_if_named(const char *name) { return name ? rr_find_next(name) : NULL; }

/* A lock held across these look-ups could meet the loader's in the opposite order. So threads may
 * all look, and the first to finish stores what it found. */
const void *rr_mpi_library(void) {
    static atomic_flag storing = ATOMIC_FLAG_INIT;
    const void *found = library ? NULL : find_library();
    if (!found)
        return library;
    enum rr_abi its_abi = abi_of(found);
    struct rr_constants constants = rr_constants_of(its_abi, rr_find_variable);
    void *conversions[] = {find_if_named(constants.comm_from_fortran),
                           find_if_named(constants.info_from_fortran),
                           find_if_named(constants.comm_to_fortran)};
    void *handle = dlopen(rr_object_path(found), RTLD_LAZY | RTLD_NOLOAD);
    if (!atomic_flag_test_and_set(&storing)) {
        abi = its_abi;
        library_handle = handle;
        rr_mpi = constants;
        comm_from_fortran = conversions[0];
        info_from_fortran = conversions[1];
        comm_to_fortran = conversions[2];
        library = found;
    }
    while (!library) {
    }
    return library;
}

enum rr_abi rr_mpi_abi(void) { return rr_mpi_library() ? abi : RR_UNKNOWN_ABI; }

void rr_describe_unknown_mpi(char *message, size_t size) {
    snprintf(message, size, "the program's MPI (%s) %s", rr_object_path(library),
             rr_why_unknown(library, rr_file_defines));
}

void *rr_find_in_mpi(const char *name) {
    bool is_absent = rr_mpi_library() && library_handle && !rr_libc_dlsym()(library_handle, name) &&
                     !rr_libc_dlsym()(RTLD_NEXT, name);
    dlerror(); /* The application must not read our failed searches as its own. */
    return is_absent ? NULL : rr_find_next(name);
}

rr_word rr_handle_at(const void *address) {
    int number = 0;
    rr_word pointer = 0;
    if (rr_mpi.handles_are_ints)
        memcpy(&number, address, sizeof number);
    else
        memcpy(&pointer, address, sizeof pointer);
    return rr_mpi.handles_are_ints ? (rr_word)number : pointer;
}

void rr_store_handle(void *address, rr_word handle) {
    int number = (int)handle;
    if (rr_mpi.handles_are_ints)
        memcpy(address, &number, sizeof number);
    else
        memcpy(address, &handle, sizeof handle);
}

rr_word rr_handle_in(rr_word argument) {
    return rr_mpi.handles_are_ints ? (rr_word)(int)argument : argument;
}

int rr_free_handle(rr_call function, rr_word handle) {
    rr_word room = 0;
    rr_store_handle(&room, handle);
    return function((rr_word)&room);
}

static rr_word from_fortran(void *conversion, int handle) {
    return conversion ? ((rr_word (*)(int))conversion)(handle) : (rr_word)handle;
}

rr_word rr_comm_from_fortran(int comm) { return from_fortran(comm_from_fortran, comm); }

rr_word rr_info_from_fortran(int info) { return from_fortran(info_from_fortran, info); }

int rr_comm_to_fortran(rr_word comm) {
    return comm_to_fortran ? ((rr_call)comm_to_fortran)(comm) : (int)comm;
}
