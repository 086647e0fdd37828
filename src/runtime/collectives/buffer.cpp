#include "runtime/collectives/buffer.hpp"

namespace radixrank {
namespace {

bool is_predefined(MPI_Datatype type) {
    int combiner = 0;
#if RR_HAS_LARGE_COUNTS
    MPI_Count counts[4];
    RR_MPI(Type_get_envelope_c)(type, &counts[0], &counts[1], &counts[2], &counts[3], &combiner);
#else
    int counts[3];
    RR_MPI(Type_get_envelope)(type, &counts[0], &counts[1], &counts[2], &combiner);
#endif
    return combiner == MPI_COMBINER_NAMED;
}

} // namespace

Datatype::Datatype(MPI_Datatype type)
    : handle(type), size(bytes_in(1, type)), predefined(is_predefined(type)) {
    MPI_Aint lower_bound = 0;
    RR_MPI(Type_get_extent)(type, &lower_bound, &extent);
    plain = size == extent && predefined;
}

} // namespace radixrank
