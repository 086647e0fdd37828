/* MPI's types and constants, for code that is not linked to MPI. */
#ifndef RADIXRANK_SHIM_MPI_ABI_H
#define RADIXRANK_SHIM_MPI_ABI_H

#define MPICH_SKIP_MPICXX 1
#define OMPI_SKIP_MPICXX 1
/* Open MPI still exports the MPI-1 functions that it no longer declares by default. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0
#include <mpi.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
/* Its predefined handles are addresses of variables, which must be looked up at run time. */
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)rr_mpi_variable(#global))
#endif

/* Open MPI 5 has sessions and MPI 4's other new calls, but not its large counts. */
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define RR_HAS_MPI_4_CALLS 1
#else
#define RR_HAS_MPI_4_CALLS 0
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The shim and the runtime each have their own, hidden, pair of these. */

/* MPI's own function of that name, past our wrappers; NULL if it has none. */
void *rr_mpi_function(const char *name);
void *rr_mpi_variable(const char *name);

#ifdef __cplusplus
}
#endif

/* RR_MPI(Bcast)(...) calls PMPI_Bcast unswapped. It looks the name up, so it is for start-up. */
#define RR_MPI(name) ((__typeof__(&PMPI_##name))rr_mpi_function("PMPI_" #name))

#endif
