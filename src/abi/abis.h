/* The binary interfaces of MPI, and how to tell which one a library has. This needs no mpi.h, so
 * the shim is built once for all of them, and `doctor` judges a file as the shim would. */
#ifndef RADIXRANK_ABI_ABIS_H
#define RADIXRANK_ABI_ABIS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* MPICH's is also that of Intel MPI, MVAPICH and Cray MPICH. */
enum rr_abi { RR_MPICH, RR_OPEN_MPI, RR_STANDARD_ABI, RR_UNKNOWN_ABI };

/* As in the file name of its runtime library: "mpich", "openmpi" or "standard". */
const char *rr_abi_name(enum rr_abi abi);

/* For messages. */
const char *rr_abi_title(enum rr_abi abi);

/* Whether the library's own file defines a name; what its dependencies define does not count. */
typedef bool rr_defines(const void *library, const char *name);

enum rr_abi rr_abi_of(const void *library, rr_defines *defines);

/* For RR_UNKNOWN_ABI, words that go on from "the program's MPI". */
const char *rr_why_unknown(const void *library, rr_defines *defines);

/* Whether an exported name is that of a standard C function which is in neither
 * wrapped_functions.txt nor other_functions.txt. It may take a communicator. An MPI may consist of
 * several files; outside its main one, a PMPI name tells its functions from the program's own. */
bool rr_is_unknown_export(const char *name, bool in_main_file);

/* Whether a name with MPIX_ or PMPIX_ is in neither table. */
bool rr_is_unknown_extension(const char *name);

/* Whether a library is an MPI's Fortran binding, which names every function that the MPI has. */
bool rr_is_fortran_binding(const void *library, rr_defines *defines);

/* A runtime library that was built from a header with large counts defines the first, and an MPI
 * that has them the second. */
#define RR_LARGE_COUNTS_MARK radixrank_runtime_has_large_counts
#define RR_LARGE_COUNTS_FUNCTION "PMPI_Send_c"

#define RR_QUOTE(name) #name
#define RR_NAME_OF(macro) RR_QUOTE(macro)

/* Sorted; function_tables.py writes them. */
enum { RR_NAME_SIZE = 40 };
extern const char rr_known_functions[][RR_NAME_SIZE];
extern const size_t rr_known_function_count;

#ifdef __cplusplus
}
#endif

#endif
