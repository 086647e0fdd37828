/* MPI's types and constants, for code that is not linked to MPI. */
#ifndef RADIXRANK_ABI_MPI_UNLINKED_H
#define RADIXRANK_ABI_MPI_UNLINKED_H

#define MPICH_SKIP_MPICXX 1
#define OMPI_SKIP_MPICXX 1
/* Open MPI still exports the MPI-1 functions that it no longer declares by default. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shim and the runtime each have their own, hidden, pair of these. */

/* MPI's own function of that name, past our wrappers; NULL if it has none. */
void *rr_mpi_function(const char *name);
void *rr_mpi_variable(const char *name);

#ifdef __cplusplus
}

/* The runtime calls MPI often, so each place looks its name up once. */
#define RR_LOOK_UP(lookup, name)                                                                   \
    ([] {                                                                                          \
        static void *const address = lookup(name);                                                 \
        return address;                                                                            \
    }())
#else
/* The shim calls MPI only at start-up and at the end. */
#define RR_LOOK_UP(lookup, name) lookup(name)
#endif

/* RR_MPI(Bcast)(...) calls PMPI_Bcast, with no swap and no hook. */
#define RR_MPI(name) ((__typeof__(&PMPI_##name))RR_LOOK_UP(rr_mpi_function, "PMPI_" #name))

/* Some predefined handles and constants are variables of libmpi, which must be looked up too. */
#ifdef OPEN_MPI
#include <mpi-ext.h>
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)RR_LOOK_UP(rr_mpi_variable, #global))
#elif defined MPICH_VERSION && !defined MPI_UNWEIGHTED
#define MPI_UNWEIGHTED (*(int **)RR_LOOK_UP(rr_mpi_variable, "MPI_UNWEIGHTED"))
#define MPI_WEIGHTS_EMPTY (*(int **)RR_LOOK_UP(rr_mpi_variable, "MPI_WEIGHTS_EMPTY"))
#endif

#endif
