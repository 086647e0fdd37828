#include "runtime/collectives/arguments.hpp"

#include "core/base/text.hpp"
#include "runtime/collectives/buffer.hpp"
#include "runtime/mpi/private_comms.hpp"

#include <climits>

namespace radixrank {

MPI_Count bytes_within_limit(MPI_Count count, MPI_Datatype type) {
    constexpr MPI_Count limit = 1 << 30;
    if (count <= 0 || count > limit || !is_plausible_type(type))
        return 0;
    const MPI_Count size = bytes_in(1, type);
    return size > 0 && size <= limit && size * count <= limit ? size * count : 0;
}

// A broadcast to nobody reads and writes nothing.
bool is_valid_buffer(const void *buffer, MPI_Count count, MPI_Datatype type) {
    return buffer != MPI_IN_PLACE && count >= 0 && private_comms->accepts([&](MPI_Comm alone) {
        return RR_MPI(Bcast)(const_cast<void *>(buffer),
                             static_cast<int>(std::min<MPI_Count>(count, INT_MAX)), type, 0, alone);
    });
}

// MPI reduces the first item, whose result the real call then overwrites.
bool is_valid_builtin_reduction(const void *in, void *const *out, MPI_Datatype type, MPI_Op op) {
    const MPI_Op builtin[] = {MPI_SUM,  MPI_MAX,  MPI_MIN, MPI_PROD, MPI_LAND,   MPI_LOR,
                              MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MINLOC, MPI_MAXLOC};
    alignas(64) char unused_result[64];
    const Datatype datatype(type);
    if (!contains(builtin, op) || !datatype.predefined ||
        datatype.extent > MPI_Aint{sizeof unused_result})
        return false;
    if (!in || (out ? !*out || *out == MPI_IN_PLACE || *out == in : in == MPI_IN_PLACE))
        return false;
    return private_comms->accepts([&](MPI_Comm alone) {
        return RR_MPI(Reduce)(in, out ? *out : unused_result, 1, type, op, 0, alone);
    });
}

} // namespace radixrank
