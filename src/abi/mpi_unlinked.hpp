// MPI's types and constants, for the runtime, which is not linked to MPI.
#pragma once

#define MPICH_SKIP_MPICXX 1
#define OMPI_SKIP_MPICXX 1
#define OMPI_WANT_MPI_INTERFACE_WARNING 0
#include <mpi.h>

extern "C" {

// MPI's own function of that name, past our wrappers; null if it has none.
void *rr_mpi_function(const char *name);
void *rr_mpi_variable(const char *name);
}

// Each place looks its name up once.
#define RR_LOOK_UP(lookup, name)                                                                   \
    ([] {                                                                                          \
        static void *const address = lookup(name);                                                 \
        return address;                                                                            \
    }())

// RR_MPI(Bcast)(...) calls PMPI_Bcast, with no swap and no hook. It is null if the program's MPI
// lacks the function, whatever the header said.
#define RR_MPI(name) ((decltype(&PMPI_##name))RR_LOOK_UP(rr_mpi_function, "PMPI_" #name))

// Some predefined handles and constants are variables of libmpi, which must be looked up too.
#ifdef OMPI_PREDEFINED_GLOBAL
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)RR_LOOK_UP(rr_mpi_variable, #global))
#elif !defined MPI_UNWEIGHTED
#define MPI_UNWEIGHTED (*(int **)RR_LOOK_UP(rr_mpi_variable, "MPI_UNWEIGHTED"))
#define MPI_WEIGHTS_EMPTY (*(int **)RR_LOOK_UP(rr_mpi_variable, "MPI_WEIGHTS_EMPTY"))
#endif
