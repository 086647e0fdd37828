/* The reordered communicator that stands behind MPI_COMM_WORLD. */
#ifndef RADIXRANK_SHIM_WORLD_H
#define RADIXRANK_SHIM_WORLD_H

#include "shim/entries.h"

/* Written only inside MPI_Init and MPI_Finalize. */
struct rr_world {
    bool active;
    MPI_Comm real;
    MPI_Comm reordered;
    MPI_Fint fortran_real;
    MPI_Fint fortran_reordered;
};

extern __attribute__((visibility("hidden"))) struct rr_world rr_world;

/* Takes the communicator over, and frees it during MPI_Finalize. Call rr_bind_all next. */
void rr_world_adopt(MPI_Comm reordered);

/* The handle by which the application knows a communicator. */
static inline MPI_Comm rr_unswap(MPI_Comm comm) {
    return rr_world.active && comm == rr_world.reordered ? rr_world.real : comm;
}

static inline MPI_Fint *rr_fortran_swap(const struct rr_entry *e, MPI_Fint *comm) {
    return rr_swaps(e) && *comm == rr_world.fortran_real ? &rr_world.fortran_reordered : comm;
}

/* The communicator on which to set an attribute of `comm`. */
MPI_Comm rr_comm_to_set_attribute(const struct rr_entry *e, MPI_Comm comm, int keyval);

/* The communicator on which to read an attribute of `comm`. */
MPI_Comm rr_comm_to_get_attribute(const struct rr_entry *e, MPI_Comm comm, int keyval);
MPI_Fint *rr_fortran_comm_to_get_attribute(const struct rr_entry *e, MPI_Fint *comm,
                                           MPI_Fint keyval);

#endif
