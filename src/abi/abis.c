#include "abi/abis.h"

#include <stdlib.h>
#include <string.h>

const char *rr_abi_name(enum rr_abi abi) {
    static const char *const names[] = {"mpich", "openmpi", "standard", ""};
    return names[abi];
}

const char *rr_abi_title(enum rr_abi abi) {
    static const char *const titles[] = {"MPICH's ABI", "Open MPI's ABI", "the standard ABI",
                                         "an unknown ABI"};
    return titles[abi];
}

/* Intel MPI's libmpi_abi gives MPI_ERRORS_RETURN, MPI_APPNUM and six more constants other values
 * than the standard does, and its Fortran binding passes handles of MPICH's ABI. */
static bool departs_from_standard_abi(const void *library, rr_defines *defines) {
    return defines(library, "impi_malloc");
}

enum rr_abi rr_abi_of(const void *library, rr_defines *defines) {
    /* Each ABI's mpi.h refers to its symbol, so every derivative has it. Their libraries may have
     * MPI_Abi_get_version too. */
    if (defines(library, "MPIR_Dup_fn"))
        return RR_MPICH;
    if (defines(library, "ompi_mpi_comm_world"))
        return RR_OPEN_MPI;
    return defines(library, "MPI_Abi_get_version") && !departs_from_standard_abi(library, defines)
               ? RR_STANDARD_ABI
               : RR_UNKNOWN_ABI;
}

const char *rr_why_unknown(const void *library, rr_defines *defines) {
    return departs_from_standard_abi(library, defines)
               ? "is Intel MPI's libmpi_abi, some of whose constants are not the standard's.\n"
                 "Link the program with Intel MPI's libmpi instead."
               : "has neither MPICH's ABI, nor Open MPI's, nor the standard one.\n"
                 "`radixrank export` gives the placement through the launcher.";
}

static bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && strcmp(text + length - strlen(end), end) == 0;
}

static int compare_names(const void *name, const void *known) { return strcmp(name, known); }

/* A C function is spelt like MPI_Send. That leaves out constants, Fortran's MPI_SEND, and the tools
 * interface, MPI_T_, which takes no communicator. Some libraries hold Fortran's MPI_Send_f08. */
static bool is_unknown(const char *name, const char *prefix) {
    name += name[0] == 'P';
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    const char *stem = name + strlen(prefix);
    if (stem[0] < 'A' || stem[0] > 'Z' || stem[1] < 'a' || stem[1] > 'z')
        return false;
    static const char *const fortran_ends[] = {"_f", "_fts", "_f08", "_f08ts"};
    for (size_t i = 0; i < sizeof fortran_ends / sizeof *fortran_ends; i++)
        if (ends_with(stem, fortran_ends[i]))
            return false;
    return !bsearch(name, rr_known_functions, rr_known_function_count, RR_NAME_SIZE, compare_names);
}

bool rr_is_unknown_export(const char *name, bool in_main_file) {
    return (in_main_file || name[0] == 'P') && is_unknown(name, "MPI_");
}

bool rr_is_unknown_extension(const char *name) { return is_unknown(name, "MPIX_"); }

bool rr_is_fortran_binding(const void *library, rr_defines *defines) {
    return defines(library, "pmpi_finalize_") || defines(library, "pmpi_finalize_f08_");
}
