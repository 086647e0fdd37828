/* The reordered communicator that stands behind MPI_COMM_WORLD. */
#ifndef RADIXRANK_SHIM_WORLD_H
#define RADIXRANK_SHIM_WORLD_H

#include "shim/entries.h"

#include <stdbool.h>

/* Written only inside MPI_Init and MPI_Finalize. */
struct rr_world {
    rr_word real;
    rr_word handle_bits; /* those of a word that a handle takes up */
    rr_word reordered;
    int fortran_real;
    int fortran_reordered;
    bool active;
};

extern __attribute__((visibility("hidden"))) struct rr_world rr_world;

/* Takes the communicator over, and frees it during MPI_Finalize. Call rr_bind_all next. */
void rr_world_adopt(rr_word reordered);

static inline bool rr_is_same(rr_word handle, rr_word other) {
    return ((handle ^ other) & rr_world.handle_bits) == 0;
}

/* All that most wrappers do. */
static inline rr_word rr_swap(const struct rr_entry *e, rr_word comm) {
    return __builtin_expect(rr_is_same(comm, rr_world.real), 1) ? comm ^ e->swap_bits : comm;
}

/* The handle by which the application knows a communicator. */
static inline rr_word rr_unswap(rr_word comm) {
    return rr_world.active && rr_is_same(comm, rr_world.reordered) ? rr_world.real : comm;
}

/* The same for an MPI_Comm *. The result may point at `room`. */
rr_word rr_unswap_pointee(rr_word address, rr_word *room);

/* The communicator on which to set an attribute of `comm`. */
rr_word rr_comm_to_set_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval);

/* The communicator on which to read an attribute of `comm`. */
rr_word rr_comm_to_get_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval);

/* These two take and give Fortran's arguments, which are the addresses of integers. */
rr_word rr_fortran_swap(const struct rr_entry *e, rr_word comm);
rr_word rr_fortran_comm_to_get_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval);

#endif
