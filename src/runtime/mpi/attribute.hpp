// An object of ours that is cached on a communicator, and is destroyed with it.
#pragma once

#include "runtime/mpi/calls.hpp"

#include <memory>

namespace radixrank {

// There is one key for each type. Duplicates of the communicator do not get the object.
template <class Value>
struct Attribute {
    static Value *find(MPI_Comm comm) {
        void *value = nullptr;
        int found = 0;
        check(RR_MPI(Comm_get_attr)(comm, keyval(), static_cast<void *>(&value), &found));
        return found ? static_cast<Value *>(value) : nullptr;
    }

    static Value &set(MPI_Comm comm, std::unique_ptr<Value> value) {
        check(RR_MPI(Comm_set_attr)(comm, keyval(), value.get()));
        return *value.release();
    }

private:
    static int keyval() {
        static const int key = [] {
            const auto copy = [](MPI_Comm, int, void *, void *, void *, int *flag) -> int {
                *flag = 0;
                return MPI_SUCCESS;
            };
            const auto destroy = [](MPI_Comm, int, void *value, void *) -> int {
                delete static_cast<Value *>(value);
                return MPI_SUCCESS;
            };
            int made = MPI_KEYVAL_INVALID;
            check(RR_MPI(Comm_create_keyval)(copy, destroy, &made, nullptr));
            return made;
        }();
        return key;
    }
};

// Runs `work` when MPI_Finalize starts, after the callbacks that the program puts on MPI_COMM_SELF
// later: MPI deletes those attributes in the reverse order. It must not throw.
template <class Work>
void at_finalize(Work work) {
    struct Task {
        Work work;
        ~Task() { work(); }
    };
    Attribute<Task>::set(MPI_COMM_SELF, std::unique_ptr<Task>(new Task{std::move(work)}));
}

} // namespace radixrank
