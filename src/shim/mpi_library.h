/* The program's MPI: which ABI it has, and how to call it without its header. */
#ifndef RADIXRANK_SHIM_MPI_LIBRARY_H
#define RADIXRANK_SHIM_MPI_LIBRARY_H

#include "abi/constants.h"
#include "shim/lookup.h"

/* An address in its file. NULL while the process has no MPI, or only serial stand-ins for one,
 * which have no profiling interface. */
const void *rr_mpi_library(void);

enum rr_abi rr_mpi_abi(void);

/* Says why the ABI is RR_UNKNOWN_ABI, and what to do. */
void rr_describe_unknown_mpi(char *message, size_t size);

/* Valid once rr_mpi_library or rr_mpi_abi has found an MPI. */
extern __attribute__((visibility("hidden"))) struct rr_constants rr_mpi;

/* As rr_find_next, for a function of the C interface. It is quick if MPI lacks the function. */
void *rr_find_in_mpi(const char *name);

/* Any function of MPI, or any callback: see word.h. */
typedef int (*rr_call)(rr_word, ...);

/* RR_PMPI(Bcast)(...) calls PMPI_Bcast, with no swap and no hook. It is NULL if MPI lacks that. */
#define RR_PMPI(name) ((rr_call)rr_find_in_mpi("PMPI_" #name))

/* MPI reads and writes a handle in memory at its own size, for which an rr_word has room. */
rr_word rr_handle_at(const void *address);
void rr_store_handle(void *address, rr_word handle);

/* An argument without the bits that its caller left undefined. */
rr_word rr_handle_in(rr_word argument);

/* Calls a function such as MPI_Comm_free. */
int rr_free_handle(rr_call function, rr_word handle);

rr_word rr_comm_from_fortran(int comm);
rr_word rr_info_from_fortran(int info);
int rr_comm_to_fortran(rr_word comm);

#endif
