#include "runtime/collectives/arguments.hpp"
#include "runtime/collectives/selection.hpp"

namespace radixrank {
namespace {

constexpr std::size_t bcast_row = collective_named("bcast");

std::optional<int> our_bcast(void *data, MPI_Count count, MPI_Datatype type, int root,
                             MPI_Comm comm) {
    CollectiveCall call(bcast_row, comm, bytes_within_limit(count, type));
    if (!call.may_be_ours() || !is_rank_of(comm, root) || !is_valid_buffer(data, count, type))
        return std::nullopt;
    CollectiveContext *context = call.context();
    return context ? broadcast(*context, {data, count, Datatype(type)}, root) : std::nullopt;
}

void hook_bcast() { RR_HOOK_BOTH(Bcast, replaced_by<our_bcast>); }

const CollectiveHooks bcast_hooks(bcast_row, hook_bcast);

} // namespace
} // namespace radixrank
