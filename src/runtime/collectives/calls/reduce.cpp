#include "runtime/collectives/arguments.hpp"
#include "runtime/collectives/selection.hpp"

namespace radixrank {
namespace {

constexpr std::size_t reduce_row = collective_named("reduce");

std::optional<int> our_reduce(const void *in, void *out, MPI_Count count, MPI_Datatype type,
                              MPI_Op op, int root, MPI_Comm comm) {
    CollectiveCall call(reduce_row, comm, bytes_within_limit(count, type));
    if (!call.may_be_ours() || !is_rank_of(comm, root) ||
        !is_valid_builtin_reduction(in, root == rank_in(comm) ? &out : nullptr, type, op))
        return std::nullopt;
    CollectiveContext *context = call.context();
    return context ? reduce(*context, in, {out, count, Datatype(type)}, op, root) : std::nullopt;
}

void hook_reduce() { RR_HOOK_BOTH(Reduce, replaced_by<our_reduce>); }

const CollectiveHooks reduce_hooks(reduce_row, hook_reduce);

} // namespace
} // namespace radixrank
