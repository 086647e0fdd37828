// Calling MPI from the runtime, past the shim's wrappers.
#pragma once

#include "abi/mpi_family.h"

#include <stdexcept>
#include <utility>

namespace radixrank {

struct MpiFailure : std::runtime_error {
    explicit MpiFailure(int status)
        : std::runtime_error("an MPI call failed with code " + std::to_string(status)),
          code(status) {}
    int code;
};

// A call returns an error only if its communicator's handler is not fatal.
inline void check(int status) {
    if (status != MPI_SUCCESS)
        throw MpiFailure(status);
}

inline int rank_in(MPI_Comm comm) {
    int rank = 0;
    check(RR_MPI(Comm_rank)(comm, &rank));
    return rank;
}

inline int size_of(MPI_Comm comm) {
    int size = 0;
    check(RR_MPI(Comm_size)(comm, &size));
    return size;
}

inline bool is_inter(MPI_Comm comm) {
    int inter = 0;
    check(RR_MPI(Comm_test_inter)(comm, &inter));
    return inter != 0;
}

// A count of 0 may come with no datatype.
inline MPI_Count bytes_in(MPI_Count count, MPI_Datatype type) {
    MPI_Count size = 0;
    if (count > 0)
        RR_MPI(Type_size_x)(type, &size);
    return count * size;
}

inline int greatest_in(MPI_Comm comm, int value) {
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, comm));
    return value;
}

// Waits for a message of any length, as a string or a vector.
template <class Items>
Items receive_whole(int source, int tag, MPI_Comm comm) {
    MPI_Status status;
    int bytes = 0;
    check(RR_MPI(Probe)(source, tag, comm, &status));
    check(RR_MPI(Get_count)(&status, MPI_BYTE, &bytes));
    Items items;
    items.resize(bytes / sizeof(typename Items::value_type));
    check(RR_MPI(Recv)(items.data(), bytes, MPI_BYTE, status.MPI_SOURCE, tag, comm,
                       MPI_STATUS_IGNORE));
    return items;
}

// Frees a communicator unless it has been released.
class OwnedComm {
public:
    OwnedComm() = default;
    OwnedComm(const OwnedComm &) = delete;
    OwnedComm &operator=(const OwnedComm &) = delete;
    ~OwnedComm() {
        if (comm != MPI_COMM_NULL)
            RR_MPI(Comm_free)(&comm);
    }

    MPI_Comm release() { return std::exchange(comm, MPI_COMM_NULL); }

    MPI_Comm comm = MPI_COMM_NULL;
};

// While it lives, errors on a communicator are returned, and its own handler is not called.
class QuietErrors {
public:
    explicit QuietErrors(MPI_Comm comm) : comm_(comm) {
        check(RR_MPI(Comm_get_errhandler)(comm, &handler_));
        RR_MPI(Comm_set_errhandler)(comm, MPI_ERRORS_RETURN);
    }
    QuietErrors(const QuietErrors &) = delete;
    QuietErrors &operator=(const QuietErrors &) = delete;
    ~QuietErrors() {
        pass_on_to(comm_);
        RR_MPI(Errhandler_free)(&handler_);
    }

    // A communicator made meanwhile must still inherit the real handler.
    void pass_on_to(MPI_Comm child) const {
        if (child != MPI_COMM_NULL)
            RR_MPI(Comm_set_errhandler)(child, handler_);
    }

private:
    MPI_Comm comm_;
    MPI_Errhandler handler_{};
};

} // namespace radixrank
