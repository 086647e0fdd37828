// Attributes whose callbacks call collectives. An attribute's value is the seed of those calls.
#include "log.hpp"
#include "step.hpp"

namespace {

void *as_value(std::uint64_t seed) { return reinterpret_cast<void *>(seed); }

void collective_in_callback(const char *name, MPI_Comm comm, void *value) {
    note("%s callback, world %d, self %d", name, comm == MPI_COMM_WORLD, comm == MPI_COMM_SELF);
    Step step(comm == MPI_COMM_SELF ? MPI_COMM_WORLD : comm,
              reinterpret_cast<std::uint64_t>(value));
    large_collective(step);
}

int on_copy(MPI_Comm comm, int, void *, void *value, void *copy, int *is_copied) {
    collective_in_callback("copy", comm, value);
    *static_cast<void **>(copy) = value;
    *is_copied = 1;
    return MPI_SUCCESS;
}

int on_delete(MPI_Comm comm, int, void *value, void *) {
    if (mpi_is("Intel")) // its own collectives may hang on a communicator that is being freed
        note("delete callback, world %d", comm == MPI_COMM_WORLD);
    else
        collective_in_callback("delete", comm, value);
    return MPI_SUCCESS;
}

int new_key(MPI_Comm_copy_attr_function *copy) {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(copy, on_delete, &key, nullptr);
    return key;
}

int copied_key() {
    static const int key = new_key(on_copy);
    return key;
}

} // namespace

bool has_copy_callback(MPI_Comm comm) {
    void *value = nullptr;
    int is_set = 0;
    MPI_Comm_get_attr(comm, copied_key(), &value, &is_set);
    return is_set != 0;
}

// MPI deletes attributes by age, so one is set both before and after the library's first use of a
// communicator.
void attribute(Step &step) {
    const int key = copied_key();
    MPI_Comm fresh = fresh_copy(step.comm);
    Step on_fresh(fresh, step.shared.next());
    if (step.shared.one_in(2))
        large_collective(on_fresh);
    MPI_Comm_set_attr(fresh, key, as_value(step.shared.next()));
    if (step.shared.one_in(2))
        large_collective(on_fresh);
    MPI_Comm_free(&fresh);

    // This one stays, for later steps to copy, replace and delete.
    if (has_copy_callback(step.comm) && step.shared.one_in(2))
        MPI_Comm_delete_attr(step.comm, key);
    else
        MPI_Comm_set_attr(step.comm, key, as_value(step.shared.next()));
}

void set_finalize_callbacks(std::uint64_t seed) {
    const int key = new_key(MPI_COMM_NULL_COPY_FN);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, as_value(seed));
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, as_value(seed + 1));
}
