#include "runtime/collectives/buffer.hpp"

namespace radixrank {

Datatype::Datatype(MPI_Datatype type)
    : handle(type), size(bytes_in(1, type)), predefined(is_predefined(type)) {
    MPI_Aint lower_bound = 0;
    RR_MPI(Type_get_extent)(type, &lower_bound, &extent);
    plain = size == extent && predefined;
}

} // namespace radixrank
