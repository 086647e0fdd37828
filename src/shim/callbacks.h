/* Trampolines that show the application's callbacks MPI_COMM_WORLD, never the handle behind it, and
 * tell the runtime when an error handler has run. */
#ifndef RADIXRANK_SHIM_CALLBACKS_H
#define RADIXRANK_SHIM_CALLBACKS_H

#include "abi/runtime_interface.h"
#include "shim/entries.h"

/* Where a callback receives the communicator. */
enum rr_callback_kind {
    RR_ATTRIBUTE_CALLBACK, /* f(MPI_Comm, ...) */
    RR_HANDLER_BY_VALUE,   /* f(MPI_Comm, ...) */
    RR_HANDLER,            /* f(MPI_Comm *, ...) */
    RR_FORTRAN_HANDLE,     /* f(MPI_Fint *, ...) */
    RR_KEYVAL_PROXY,       /* MPICH's Fortran and C++ attributes: f(callback, MPI_Comm, ...) */
    RR_HANDLER_PROXY,      /* MPICH 4's C++ error handlers: f(kind, MPI_Comm *, int *, callback) */
};

/* The function to give MPI in place of `callback`. */
rr_word rr_callback(const struct rr_entry *e, rr_word callback, enum rr_callback_kind kind);

extern const struct rr_handler_calls rr_handler_calls;

#endif
