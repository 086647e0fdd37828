// The messages of one communicator's collectives.
#pragma once

#include "runtime/collectives/buffer.hpp"

#include <atomic>
#include <vector>

namespace radixrank {

// Which of a process's sets of tags are taken. Their number also bounds the memory that collectives
// keep.
using TagPool = std::array<std::atomic<bool>, 128>;

// A set of tags that no other communicator of this process has.
class ReservedTags {
public:
    explicit ReservedTags(TagPool &pool);
    ReservedTags(const ReservedTags &) = delete;
    ReservedTags &operator=(const ReservedTags &) = delete;
    ~ReservedTags();

    // The first of them, or 0 if none was left.
    int first() const;

private:
    TagPool &pool_;
    std::size_t set_ = 0;
};

// All channels share one private communicator. A message has a tag that its receiver has reserved,
// so members need not agree on tags, and threads that use different communicators cannot mix.
//
// Nothing here throws or allocates. After an error, an algorithm goes on with its messages so that
// no other rank waits for ever, and the channel keeps the error for the end of the call.
class Channel {
public:
    enum Stream { data_stream, planning_stream, combined_stream, direct_stream, streams };

    struct Address {
        int rank; // in the private communicator
        int first_tag;
    };

    // Peers are given as slots.
    Channel(MPI_Comm comm, std::vector<Address> by_slot, int own_slot)
        : comm_(comm), addresses_(std::move(by_slot)), own_(addresses_[own_slot]) {}

    MPI_Request send(const Buffer &data, int to, Stream stream = data_stream);
    MPI_Request receive(const Buffer &data, int from, Stream stream = data_stream);

    // These two are for a message that may be too long, if the program's ranks disagree on a count.
    // MPICH would report that to the handler of MPI_COMM_WORLD if it came to light in a wait.
    void receive_now(const Buffer &data, int from, Stream stream = data_stream,
                     MPI_Status *status = MPI_STATUS_IGNORE);
    void swap(const Buffer &out, int to, const Buffer &in, int from);

    void wait(MPI_Request &request, MPI_Status *status = MPI_STATUS_IGNORE);
    void wait_all(MPI_Request *requests, std::size_t count);

    // For at most 1 GiB.
    void pack(const Buffer &data, char *into);
    void unpack(const char *from, MPI_Count length, const Buffer &data);

    void note(int status) { status_ = has_failed() ? status_ : status; }
    bool has_failed() const { return status_ != MPI_SUCCESS; }

    // The first error since the last time, or MPI_SUCCESS.
    int take_status() { return std::exchange(status_, MPI_SUCCESS); }

    Buffer bytes(const void *start, MPI_Count length) const { return {start, length, byte_}; }

private:
    void swap(const Buffer &out, const Address &to, const Buffer &in, const Address &from);

    MPI_Comm comm_;
    std::vector<Address> addresses_;
    Address own_;
    Datatype byte_{MPI_BYTE};
    int status_ = MPI_SUCCESS;
};

} // namespace radixrank
