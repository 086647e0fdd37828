/* The few values of each ABI's mpi.h that the shim needs. test/e2e/symbols.sh compares them with an
 * MPI's own header. */
#ifndef RADIXRANK_ABI_CONSTANTS_H
#define RADIXRANK_ABI_CONSTANTS_H

#include "abi/abis.h"
#include "abi/word.h"

/* The longest MPI_MAX_OBJECT_NAME. */
enum { RR_MAX_OBJECT_NAME = 128, RR_MPI_SUCCESS = 0 };

struct rr_constants {
    bool handles_are_ints; /* else pointers */
    rr_word comm_world;
    rr_word comm_null;
    rr_word info_null;
    rr_word session_null;
    rr_word errors_return;
    rr_word errors_are_fatal;
    rr_word int_type;
    rr_word sum;
    rr_word min;
    rr_word status_ignore;
    int err_arg;
    int err_other;
    int err_unsupported_operation;
    /* Of the attributes that the world has from the start and that its duplicates inherit; or -1.
     */
    int inherited_keyvals[7];
    int lastusedcode;
    /* The functions that convert to and from Fortran's handles; NULL if those are the same. */
    const char *comm_from_fortran;
    const char *info_from_fortran;
    const char *comm_to_fortran;
    /* Whether a freed communicator keeps its attributes until the last request on it is gone. */
    bool requests_delay_attribute_deletion;
};

/* `variable` gives the address of one of MPI's variables, or NULL. */
struct rr_constants rr_constants_of(enum rr_abi abi, void *(*variable)(const char *name));

#endif
