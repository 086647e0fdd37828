#include "shim/world.h"

#include "shim/mpi_library.h"

#include <limits.h>
#include <stdatomic.h>

struct rr_world rr_world;

/* Marks the reordered world, and is inherited by its duplicates. */
static int world_copy_keyval;
static rr_call get_attribute;

static bool has_attribute(rr_word comm, int keyval) {
    void *value = NULL;
    int found = 0;
    return get_attribute(comm, keyval, &value, &found) == RR_MPI_SUCCESS && found;
}

static bool is_inherited(int keyval) {
    for (size_t i = 0; i < sizeof rr_mpi.inherited_keyvals / sizeof(int); i++)
        if (keyval == rr_mpi.inherited_keyvals[i])
            return keyval != -1;
    return false;
}

/* The world and its duplicates have the predefined attributes, but Open MPI gives none to a
 * split, which the reordered world is. */
static bool lives_on_real_world(rr_word comm, int keyval) {
    if (rr_is_same(comm, rr_world.real))
        return is_inherited(keyval) || keyval == rr_mpi.lastusedcode;
    return is_inherited(keyval) && !rr_is_same(comm, 0) && !rr_is_same(comm, rr_mpi.comm_null) &&
           has_attribute(comm, world_copy_keyval);
}

rr_word rr_unswap_pointee(rr_word address, rr_word *room) {
    if (!rr_world.active || !address ||
        !rr_is_same(rr_handle_at((const void *)address), rr_world.reordered))
        return address;
    rr_store_handle(room, rr_world.real);
    return (rr_word)room;
}

rr_word rr_comm_to_get_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval) {
    bool on_real = rr_swaps(e) && lives_on_real_world(comm, (int)keyval);
    return on_real ? rr_world.real : rr_swap(e, comm);
}

rr_word rr_fortran_swap(const struct rr_entry *e, rr_word comm) {
    bool is_world = rr_swaps(e) && *(const int *)comm == rr_world.fortran_real;
    return is_world ? (rr_word)&rr_world.fortran_reordered : comm;
}

rr_word rr_fortran_comm_to_get_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval) {
    bool on_real = rr_swaps(e) && lives_on_real_world(rr_comm_from_fortran(*(const int *)comm),
                                                      *(const int *)keyval);
    return on_real ? (rr_word)&rr_world.fortran_real : rr_fortran_swap(e, comm);
}

/* MPICH deletes a freed communicator's attributes only when the last request on it is gone, but
 * the world's at MPI_Finalize regardless. So the world's keyvals are remembered, oldest first. */
enum { MOST_KEYVALS = 256 };
static atomic_int keyvals[MOST_KEYVALS];
static atomic_int keyvals_used;

static int keyval_count(void) {
    int used = keyvals_used;
    return used < MOST_KEYVALS ? used : MOST_KEYVALS;
}

rr_word rr_comm_to_set_attribute(const struct rr_entry *e, rr_word comm, rr_word keyval) {
    bool fresh = rr_swaps(e) && rr_is_same(comm, rr_world.real);
    for (int i = 0; fresh && i < keyval_count(); i++)
        fresh = keyvals[i] != (int)keyval;
    int index = fresh ? keyvals_used++ : MOST_KEYVALS;
    if (index < MOST_KEYVALS)
        keyvals[index] = (int)keyval;
    return rr_swap(e, comm);
}

static int delete_attributes(rr_word comm) {
    int status = RR_MPI_SUCCESS;
    for (int i = keyval_count() - 1; i >= 0 && status == RR_MPI_SUCCESS; i--)
        if (has_attribute(comm, keyvals[i]))
            status = RR_PMPI(Comm_delete_attr)(comm, (int)keyvals[i]);
    return status;
}

static int copy_always(rr_word comm, int keyval, void *state, void *in, void *out, int *flag) {
    (void)comm, (void)keyval, (void)state;
    *(void **)out = in;
    *flag = 1;
    return RR_MPI_SUCCESS;
}

static int copy_never(rr_word comm, int keyval, void *state, void *in, void *out, int *flag) {
    (void)comm, (void)keyval, (void)state, (void)in, (void)out;
    *flag = 0;
    return RR_MPI_SUCCESS;
}

static int delete_nothing(rr_word comm, int keyval, void *value, void *state) {
    (void)comm, (void)keyval, (void)value, (void)state;
    return RR_MPI_SUCCESS;
}

/* Runs when MPI_Finalize deletes the real world's attributes, which is after those of
 * MPI_COMM_SELF. Freeing the reordered world runs the application's callbacks at that point. */
static int release(rr_word comm, int keyval, void *value, void *state) {
    (void)comm, (void)keyval, (void)value, (void)state;
    rr_word reordered = rr_world.reordered;
    RR_PMPI(Comm_free_keyval)((rr_word)&world_copy_keyval);
    /* Some remembered keyvals no longer exist, and a callback's failure is MPI's to judge. */
    RR_PMPI(Comm_set_errhandler)(reordered, rr_mpi.errors_return);
    int status =
        rr_mpi.requests_delay_attribute_deletion ? delete_attributes(reordered) : RR_MPI_SUCCESS;
    if (status == RR_MPI_SUCCESS)
        status = rr_free_handle(RR_PMPI(Comm_free), reordered);
    rr_world.active = false;
    for (size_t i = 0; i < rr_entry_count; i++)
        rr_entries[i].swap_bits = 0;
    return status;
}

void rr_world_adopt(rr_word reordered) {
    rr_word real = rr_mpi.comm_world;
    char name[RR_MAX_OBJECT_NAME];
    int length = 0;
    RR_PMPI(Comm_get_name)(real, name, &length);
    RR_PMPI(Comm_set_name)(reordered, name);

    get_attribute = RR_PMPI(Comm_get_attr);
    RR_PMPI(Comm_create_keyval)((rr_word)copy_always, delete_nothing, &world_copy_keyval, NULL);
    RR_PMPI(Comm_set_attr)(reordered, world_copy_keyval, NULL);

    int release_keyval = 0;
    RR_PMPI(Comm_create_keyval)((rr_word)copy_never, release, &release_keyval, NULL);
    RR_PMPI(Comm_set_attr)(real, release_keyval, NULL);
    RR_PMPI(Comm_free_keyval)((rr_word)&release_keyval);

    rr_world = (struct rr_world){.real = real,
                                 .handle_bits = rr_mpi.handles_are_ints ? UINT_MAX : UINTPTR_MAX,
                                 .reordered = reordered,
                                 .fortran_real = rr_comm_to_fortran(real),
                                 .fortran_reordered = rr_comm_to_fortran(reordered),
                                 .active = true};
}
