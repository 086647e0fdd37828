#include "runtime/collectives/channel.hpp"

#include "runtime/mpi/device_memory.hpp"

#include <climits>
#include <cstring>

namespace radixrank {
namespace {

int short_count(const Buffer &data) { return static_cast<int>(data.count); }

} // namespace

ReservedTags::ReservedTags(TagPool &pool) : pool_(pool) {
    while (set_ < pool_.size() && pool_[set_].exchange(true))
        set_++;
}

ReservedTags::~ReservedTags() {
    if (set_ < pool_.size())
        pool_[set_] = false;
}

int ReservedTags::first() const {
    return set_ < pool_.size() ? 1 + static_cast<int>(set_) * Channel::streams : 0;
}

MPI_Request Channel::send(const Buffer &data, int to, Stream stream) {
    MPI_Request request = MPI_REQUEST_NULL;
    const auto start = [&](auto isend, auto count) {
        note(isend(data.base, count, data.type.handle, addresses_[to].rank,
                   addresses_[to].first_tag + stream, comm_, &request));
        return request;
    };
#if RR_HAS_LARGE_COUNTS
    if (data.count > INT_MAX)
        return start(RR_MPI(Isend_c), data.count);
#endif
    return start(RR_MPI(Isend), short_count(data));
}

MPI_Request Channel::receive(const Buffer &data, int from, Stream stream) {
    MPI_Request request = MPI_REQUEST_NULL;
    note(RR_MPI(Irecv)(data.base, short_count(data), data.type.handle, addresses_[from].rank,
                       own_.first_tag + stream, comm_, &request));
    return request;
}

void Channel::receive_now(const Buffer &data, int from, Stream stream, MPI_Status *status) {
    const auto take = [&](auto recv, auto count) {
        note(recv(data.base, count, data.type.handle, addresses_[from].rank,
                  own_.first_tag + stream, comm_, status));
    };
#if RR_HAS_LARGE_COUNTS
    if (data.count > INT_MAX)
        return take(RR_MPI(Recv_c), data.count);
#endif
    take(RR_MPI(Recv), short_count(data));
}

void Channel::swap(const Buffer &out, int to, const Buffer &in, int from) {
    swap(out, addresses_[to], in, addresses_[from]);
}

void Channel::swap(const Buffer &out, const Address &to, const Buffer &in, const Address &from) {
    note(RR_MPI(Sendrecv)(out.base, short_count(out), out.type.handle, to.rank,
                          to.first_tag + data_stream, in.base, short_count(in), in.type.handle,
                          from.rank, own_.first_tag + data_stream, comm_, MPI_STATUS_IGNORE));
}

void Channel::wait(MPI_Request &request, MPI_Status *status) {
    note(RR_MPI(Wait)(&request, status));
}

// One by one, so that a failure has its own code.
void Channel::wait_all(MPI_Request *requests, std::size_t count) {
    for (std::size_t i = 0; i < count; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            wait(requests[i]);
}

// MPICH cannot pack from MPI_BOTTOM, or unpack to it, but it can send itself a message.
void Channel::pack(const Buffer &data, char *into) {
    int position = 0;
    if (data.bytes() == 0)
        return;
    if (data.type.plain)
        std::memcpy(into, data.base, data.bytes());
    else if (data.base == MPI_BOTTOM)
        swap(data, own_, {into, data.bytes(), Datatype(MPI_PACKED)}, own_);
    else
        note(RR_MPI(Pack)(data.base, short_count(data), data.type.handle, into,
                          static_cast<int>(data.bytes()), &position, comm_));
}

void Channel::unpack(const char *from, MPI_Count length, const Buffer &data) {
    int position = 0;
    if (length == 0)
        return;
    if (length > data.bytes())
        note(MPI_ERR_TRUNCATE);
    else if (data.type.plain && !is_device_memory(data.base))
        std::memcpy(data.base, from, length);
    else if (data.base == MPI_BOTTOM || length % data.type.size != 0)
        swap({from, length, Datatype(MPI_PACKED)}, own_,
             data.part(0, (length - 1) / data.type.size + 1), own_);
    else
        note(RR_MPI(Unpack)(from, static_cast<int>(length), &position, data.base,
                            static_cast<int>(length / data.type.size), data.type.handle, comm_));
}

} // namespace radixrank
