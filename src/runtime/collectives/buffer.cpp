#include "runtime/collectives/buffer.hpp"

#include "runtime/mpi/device_memory.hpp"

#include <cstring>

namespace radixrank {
namespace {

bool is_predefined(MPI_Datatype type) {
    int combiner = 0;
#if RR_HAS_LARGE_COUNTS
    MPI_Count counts[4];
    check(RR_MPI(Type_get_envelope_c)(type, &counts[0], &counts[1], &counts[2], &counts[3],
                                      &combiner));
#else
    int counts[3];
    check(RR_MPI(Type_get_envelope)(type, &counts[0], &counts[1], &counts[2], &combiner));
#endif
    return combiner == MPI_COMBINER_NAMED;
}

// MPICH cannot pack from MPI_BOTTOM, or unpack to it, but it can send itself a message.
void copy(const void *from, int count, MPI_Datatype type, void *to, int to_count,
          MPI_Datatype to_type, MPI_Comm comm) {
    constexpr int own_tag = 32767;
    const int self = rank_in(comm);
    check(RR_MPI(Sendrecv)(from, count, type, self, own_tag, to, to_count, to_type, self, own_tag,
                           comm, MPI_STATUS_IGNORE));
}

} // namespace

Datatype::Datatype(MPI_Datatype type) : handle(type) {
    if (type == MPI_DATATYPE_NULL) // allowed with a count of 0
        return;
    MPI_Aint lower_bound = 0;
    size = bytes_in(1, type);
    check(RR_MPI(Type_get_extent)(type, &lower_bound, &extent));
    predefined = is_predefined(type);
    plain = size == extent && predefined;
}

void Buffer::pack(char *into, MPI_Comm comm) const {
    int position = 0;
    if (bytes() > 0 && type.plain)
        std::memcpy(into, base, bytes());
    else if (bytes() > 0 && base == MPI_BOTTOM)
        copy(base, count, type.handle, into, static_cast<int>(bytes()), MPI_PACKED, comm);
    else if (bytes() > 0)
        check(RR_MPI(Pack)(base, count, type.handle, into, static_cast<int>(bytes()), &position,
                           comm));
}

void Buffer::unpack(const char *from, MPI_Count length, MPI_Comm comm) const {
    int position = 0;
    if (length > bytes())
        throw MpiFailure(MPI_ERR_TRUNCATE);
    if (length > 0 && type.plain && !is_device_memory(base))
        std::memcpy(base, from, length);
    else if (length > 0 && base == MPI_BOTTOM)
        copy(from, static_cast<int>(length), MPI_PACKED, base, count, type.handle, comm);
    else if (length > 0)
        check(RR_MPI(Unpack)(from, static_cast<int>(length), &position, base,
                             static_cast<int>(length / type.size), type.handle, comm));
}

} // namespace radixrank
