#include "runtime/collectives/arguments.hpp"
#include "runtime/collectives/selection.hpp"
#include "runtime/mpi/comm_table.hpp"
#include "runtime/mpi/private_comms.hpp"

#include <climits>

namespace radixrank {
namespace {

constexpr std::size_t allgather_row = collective_named("allgather");

// An Allgather of this process alone both checks the arguments and puts its block in place.
bool place_own_block(const void *in, MPI_Count count, MPI_Datatype type, const Buffer &own) {
    return in == MPI_IN_PLACE ||
           (count >= 0 && count <= INT_MAX && private_comms->accepts([&](MPI_Comm alone) {
               return RR_MPI(Allgather)(in, static_cast<int>(count), type, own.base,
                                        static_cast<int>(own.count), own.type.handle, alone);
           }));
}

std::optional<int> our_allgather(const void *in, MPI_Count in_count, MPI_Datatype in_type,
                                 void *out, MPI_Count count, MPI_Datatype type, MPI_Comm comm) {
    if (!private_comms || !comm_table::is_within_job(comm))
        return std::nullopt;
    CollectiveCall call(allgather_row, comm, bytes_within_limit(count, type) * size_of(comm));
    if (!call.may_be_ours() || !is_valid_buffer(out, count, type))
        return std::nullopt;
    const Datatype datatype(type);
    const Buffer first(out, count, datatype);
    if (!place_own_block(in, in_count, in_type, first.part(rank_in(comm) * count, count)))
        return std::nullopt;
    CollectiveContext *context = call.context();
    return context ? allgather(*context, first) : std::nullopt;
}

void hook_allgather() { RR_HOOK_BOTH(Allgather, replaced_by<our_allgather>); }

const CollectiveHooks allgather_hooks(allgather_row, hook_allgather);

} // namespace
} // namespace radixrank
