// Counts collective calls in their blocking, non-blocking and persistent forms.
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/recorder.hpp"

namespace radixrank {
namespace {

// These two are not templates, so that the hundreds of hooks stay small.

void count_now(const CallScope &scope, const char *name, const CallCounts &call) {
    add_call(stats_of(call.comm), name, call, scope.elapsed());
    for (const auto &[peer, bytes] : call.blocks)
        scope.counters->with(call.comm, peer).blocks.add(bytes);
}

void count_at_starts(MPI_Request request, const char *name, CallCounts call) {
    for (auto &block : call.blocks)
        block.first = world_rank_of(call.comm, block.first);
    on_each_start(request, [&stats = stats_of(call.comm), name, call](ThreadCounters &counters) {
        add_call(stats, name, call, 0);
        for (const auto &[rank, bytes] : call.blocks)
            counters.with(rank).blocks.add(bytes);
    });
}

template <class Counts, class Next, class... Arguments>
int record_call(const char *name, Counts counts_of, Next next, Arguments... arguments) {
    const CallScope scope(CLOCK_MONOTONIC);
    const int status = next(arguments...);
    if (status == MPI_SUCCESS && scope.counts)
        recording_step([&] { count_now(scope, name, call_with_first(counts_of, arguments...)); });
    return status;
}

template <class Counts, class Next, class... Arguments>
int record_starts(const char *name, Counts counts_of, Next next, Arguments... arguments) {
    const int status = next(arguments...);
    if (status == MPI_SUCCESS)
        recording_step([&] {
            count_at_starts(*last_of(arguments...), name, call_with_first(counts_of, arguments...));
        });
    return status;
}

} // namespace

// A hook that calls record_call or record_starts, with the call's name in a recording.
#define RR_COUNTING_HOOK(record, name, counts)                                                     \
    [](auto... all) { return record(name, counts_of_call::counts, all...); }

#if RR_HAS_MPI_4_CALLS
#define RR_COUNT_PERSISTENT(hook, Name, ...) hook(Name##_init, __VA_ARGS__)
#elif defined RR_PERSISTENT_FORM
#define RR_COUNT_PERSISTENT(hook, Name, ...) RR_HOOK_EXPANDED(RR_PERSISTENT_FORM(Name), __VA_ARGS__)
#else
#define RR_COUNT_PERSISTENT(...) static_assert(true)
#endif

// For Bcast and bcast, this hooks MPI_Bcast, MPI_Ibcast and MPI_Bcast_init.
#define RR_COUNT_ALL_FORMS(hook, Name, name, counts)                                               \
    hook(Name, RR_COUNTING_HOOK(record_call, #name, counts));                                      \
    hook(I##name, RR_COUNTING_HOOK(record_call, "i" #name, counts));                               \
    RR_COUNT_PERSISTENT(hook, Name, RR_COUNTING_HOOK(record_starts, #name "_init", counts))

void hook_collective_calls() {
    RR_COUNT_ALL_FORMS(RR_HOOK, Barrier, barrier, barrier);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Bcast, bcast, bcast);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce, reduce, reduce);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allreduce, allreduce, allreduce);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scan, scan, allreduce);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Exscan, exscan, allreduce);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce_scatter, reduce_scatter, reduce_scatter);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce_scatter_block, reduce_scatter_block,
                       reduce_scatter_block);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Gather, gather, gather);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Gatherv, gatherv, gatherv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scatter, scatter, scatter);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scatterv, scatterv, scatterv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allgather, allgather, allgather);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allgatherv, allgatherv, allgatherv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoall, alltoall, alltoall);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoallv, alltoallv, alltoallv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoallw, alltoallw, alltoallw);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_allgather, neighbor_allgather, neighbor_allgather);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_allgatherv, neighbor_allgatherv, neighbor_allgatherv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoall, neighbor_alltoall, neighbor_allgather);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoallv, neighbor_alltoallv, neighbor_alltoallv);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoallw, neighbor_alltoallw, neighbor_alltoallw);
}

} // namespace radixrank
