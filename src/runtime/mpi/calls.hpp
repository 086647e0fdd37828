// Calling MPI from the runtime, past the shim's wrappers.
#pragma once

#include "abi/mpi_family.hpp"
#include "runtime/mpi/failure.hpp"

#include <utility>

namespace radixrank {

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

// A session's communicators outlive MPI_COMM_WORLD.
inline bool world_has_ended() {
    int finalized = 0;
    RR_MPI(Finalized)(&finalized);
    return finalized != 0;
}

inline int size_of(MPI_Comm comm) {
    int size = 0;
    check(RR_MPI(Comm_size)(comm, &size));
    return size;
}

inline bool is_rank_of(MPI_Comm comm, int rank) { return rank >= 0 && rank < size_of(comm); }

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

inline bool is_predefined(MPI_Datatype type) {
    int combiner = 0;
#if RR_HAS_LARGE_COUNTS
    // MPI_Type_get_envelope refuses a type that was made with large counts.
    if (const auto get_envelope = RR_MPI(Type_get_envelope_c)) {
        MPI_Count counts[4];
        get_envelope(type, &counts[0], &counts[1], &counts[2], &counts[3], &combiner);
        return combiner == MPI_COMBINER_NAMED;
    }
#endif
    int counts[3];
    RR_MPI(Type_get_envelope)(type, &counts[0], &counts[1], &counts[2], &combiner);
    return combiner == MPI_COMBINER_NAMED;
}

inline int greatest_in(MPI_Comm comm, int value) {
    check(RR_MPI(Allreduce)(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, comm));
    return value;
}

// These three are false for a null or a garbled handle. Asking MPI about one would call an error
// handler that the program's own call would not.

inline bool is_plausible_comm(MPI_Comm comm) {
    return comm != MPI_COMM_NULL && RR_IS_HANDLE_LIKE(comm, MPI_COMM_NULL);
}

inline bool is_plausible_type(MPI_Datatype type) {
    return type != MPI_DATATYPE_NULL && RR_IS_HANDLE_LIKE(type, MPI_DATATYPE_NULL);
}

inline bool is_plausible_info(MPI_Info info) {
    return info != MPI_INFO_NULL && RR_IS_HANDLE_LIKE(info, MPI_INFO_NULL);
}

// Frees a communicator unless it has been released.
class OwnedComm {
public:
    // From create(&comm), which returns MPI's status.
    template <class Create>
    static OwnedComm made_by(Create create) {
        MPI_Comm made = MPI_COMM_NULL;
        check(create(&made));
        return OwnedComm(made);
    }

    OwnedComm() = default;
    explicit OwnedComm(MPI_Comm taken) : comm(taken) {}
    OwnedComm(OwnedComm &&other) noexcept : comm(other.release()) {}
    OwnedComm &operator=(OwnedComm &&other) noexcept {
        std::swap(comm, other.comm);
        return *this;
    }
    ~OwnedComm() {
        if (comm != MPI_COMM_NULL)
            RR_MPI(Comm_free)(&comm);
    }

    explicit operator bool() const { return comm != MPI_COMM_NULL; }
    MPI_Comm release() { return std::exchange(comm, MPI_COMM_NULL); }

    MPI_Comm comm = MPI_COMM_NULL;
};

class OwnedGroup {
public:
    // From a function such as MPI_Win_get_group.
    template <class Handle>
    OwnedGroup(int (*get)(Handle, MPI_Group *), Handle handle) {
        check(get(handle, &group));
    }
    static OwnedGroup of(MPI_Comm comm) { return {RR_MPI(Comm_group), comm}; }

    OwnedGroup(const OwnedGroup &) = delete;
    OwnedGroup &operator=(const OwnedGroup &) = delete;
    ~OwnedGroup() { RR_MPI(Group_free)(&group); }

    MPI_Group group = MPI_GROUP_NULL;
};

// While it lives, errors on a communicator are returned, and its own handler is not called. No
// other thread may be able to use the communicator.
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
