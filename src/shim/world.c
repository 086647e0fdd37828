#include "shim/world.h"

#include <stdatomic.h>

struct rr_world rr_world;

/* Marks the reordered world, and is inherited by its duplicates. */
static int world_copy_keyval = MPI_KEYVAL_INVALID;
static int (*get_attribute)(MPI_Comm, int, void *, int *);
static MPI_Comm null_comm;
static MPI_Comm (*comm_from_fortran)(MPI_Fint);

static bool is_predefined(int keyval) {
#ifdef MPI_FT
    if (keyval == MPI_FT)
        return true;
#endif
    return keyval == MPI_TAG_UB || keyval == MPI_HOST || keyval == MPI_IO ||
           keyval == MPI_WTIME_IS_GLOBAL || keyval == MPI_APPNUM || keyval == MPI_LASTUSEDCODE ||
           keyval == MPI_UNIVERSE_SIZE;
}

/* The world and its duplicates have the predefined attributes, but Open MPI gives none to a
 * split, which the reordered world is. */
static bool lives_on_real_world(MPI_Comm comm, int keyval) {
    void *value = NULL;
    int found = 0;
    if (!is_predefined(keyval))
        return false;
    if (comm == rr_world.real)
        return true;
    return keyval != MPI_LASTUSEDCODE && comm && comm != null_comm &&
           get_attribute(comm, world_copy_keyval, &value, &found) == MPI_SUCCESS && found;
}

MPI_Comm rr_comm_to_get_attribute(const struct rr_entry *e, MPI_Comm comm, int keyval) {
    bool on_real = rr_swaps(e) && lives_on_real_world(comm, keyval);
    return on_real ? rr_world.real : rr_swap(e, comm);
}

MPI_Fint *rr_fortran_comm_to_get_attribute(const struct rr_entry *e, MPI_Fint *comm,
                                           MPI_Fint keyval) {
    bool on_real = rr_swaps(e) && lives_on_real_world(comm_from_fortran(*comm), keyval);
    return on_real ? &rr_world.fortran_real : rr_fortran_swap(e, comm);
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

MPI_Comm rr_comm_to_set_attribute(const struct rr_entry *e, MPI_Comm comm, int keyval) {
    bool fresh = rr_swaps(e) && comm == rr_world.real;
    for (int i = 0; fresh && i < keyval_count(); i++)
        fresh = keyvals[i] != keyval;
    int index = fresh ? keyvals_used++ : MOST_KEYVALS;
    if (index < MOST_KEYVALS)
        keyvals[index] = keyval;
    return rr_swap(e, comm);
}

static int delete_attributes(MPI_Comm comm) {
    int status = MPI_SUCCESS;

    for (int i = keyval_count() - 1; i >= 0 && status == MPI_SUCCESS; i--) {
        void *value = NULL;
        int found = 0;
        if (get_attribute(comm, keyvals[i], &value, &found) == MPI_SUCCESS && found)
            status = RR_MPI(Comm_delete_attr)(comm, keyvals[i]);
    }
    return status;
}

static int copy_always(MPI_Comm comm, int keyval, void *state, void *in, void *out, int *flag) {
    (void)comm, (void)keyval, (void)state;
    *(void **)out = in;
    *flag = 1;
    return MPI_SUCCESS;
}

static int copy_never(MPI_Comm comm, int keyval, void *state, void *in, void *out, int *flag) {
    (void)comm, (void)keyval, (void)state, (void)in, (void)out;
    *flag = 0;
    return MPI_SUCCESS;
}

static int delete_nothing(MPI_Comm comm, int keyval, void *value, void *state) {
    (void)comm, (void)keyval, (void)value, (void)state;
    return MPI_SUCCESS;
}

/* Runs when MPI_Finalize deletes the real world's attributes, which is after those of
 * MPI_COMM_SELF. Freeing the reordered world runs the application's callbacks at that point. */
static int release(MPI_Comm comm, int keyval, void *value, void *state) {
    (void)comm, (void)keyval, (void)value, (void)state;
    MPI_Comm reordered = rr_world.reordered;
    RR_MPI(Comm_free_keyval)(&world_copy_keyval);
    /* Some remembered keyvals no longer exist, and a callback's failure is MPI's to judge. */
    RR_MPI(Comm_set_errhandler)(reordered, MPI_ERRORS_RETURN);
    int status = RR_REQUESTS_DELAY_ATTRIBUTE_DELETION ? delete_attributes(reordered) : MPI_SUCCESS;
    if (status == MPI_SUCCESS)
        status = RR_MPI(Comm_free)(&reordered);
    rr_world.active = false;
    for (size_t i = 0; i < rr_entry_count; i++)
        rr_entries[i].to = rr_entries[i].from;
    return status;
}

void rr_world_adopt(MPI_Comm reordered) {
    MPI_Comm real = MPI_COMM_WORLD;
    char name[MPI_MAX_OBJECT_NAME];
    int length = 0;
    RR_MPI(Comm_get_name)(real, name, &length);
    RR_MPI(Comm_set_name)(reordered, name);

    null_comm = MPI_COMM_NULL;
    get_attribute = RR_MPI(Comm_get_attr);
    comm_from_fortran = RR_COMM_FROM_FORTRAN;
    RR_MPI(Comm_create_keyval)(copy_always, delete_nothing, &world_copy_keyval, NULL);
    RR_MPI(Comm_set_attr)(reordered, world_copy_keyval, NULL);

    int release_keyval = MPI_KEYVAL_INVALID;
    RR_MPI(Comm_create_keyval)(copy_never, release, &release_keyval, NULL);
    RR_MPI(Comm_set_attr)(real, release_keyval, NULL);
    RR_MPI(Comm_free_keyval)(&release_keyval);

    rr_world = (struct rr_world){.active = true,
                                 .real = real,
                                 .reordered = reordered,
                                 .fortran_real = RR_COMM_TO_FORTRAN(real),
                                 .fortran_reordered = RR_COMM_TO_FORTRAN(reordered)};
}
