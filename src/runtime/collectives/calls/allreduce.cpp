#include "runtime/collectives/arguments.hpp"
#include "runtime/collectives/selection.hpp"

namespace radixrank {
namespace {

constexpr std::size_t allreduce_row = collective_named("allreduce");

std::optional<int> our_allreduce(const void *in, void *out, MPI_Count count, MPI_Datatype type,
                                 MPI_Op op, MPI_Comm comm) {
    CollectiveCall call(allreduce_row, comm, bytes_within_limit(count, type));
    if (!call.may_be_ours() || !is_valid_builtin_reduction(in, &out, type, op))
        return std::nullopt;
    CollectiveContext *context = call.context();
    return context ? allreduce(*context, in, {out, count, Datatype(type)}, op) : std::nullopt;
}

void hook_allreduce() { RR_HOOK_BOTH(Allreduce, replaced_by<our_allreduce>); }

const CollectiveHooks allreduce_hooks(allreduce_row, hook_allreduce);

} // namespace
} // namespace radixrank
