// Counts collective calls in their blocking, non-blocking and persistent forms.
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/recorder.hpp"

namespace radixrank {
namespace {

// When a call returns.
enum class Completion {
    at_once,
    with_own_part,
    after_all_entered // so on a communicator of all ranks it ends an epoch
};

// These are not templates, so that the hundreds of hooks stay small.

// The call's blocks go to world ranks.
[[gnu::always_inline]] inline void count_call(ThreadCounters &counters,
                                              ThreadCounters::Collective &collective,
                                              const CallCounts &call, MPI_Request request) {
    collective.stats.add_call(call);
    counters.note(*collective.activity, as_member, call.bytes / call.senders);
    for (const auto &[peer, bytes] : call.blocks)
        counters.with(collective.key, peer).blocks.add(bytes);
    counters.channels.start(*collective.channel, call.bytes, request, call.counts_call);
}

void count_now(const CallScope &scope, const char *name, Completion completion, CallCounts &&call,
               MPI_Request request) {
    if (!call.blocks.empty())
        to_world_ranks(call.comm, call.blocks);
    ThreadCounters &counters = *scope.counters;
    ThreadCounters::Collective &collective = counters.of(call.comm, name);
    if (completion != Completion::at_once)
        counters.timeline.end_step();
    count_call(counters, collective, call, request);
    if (completion != Completion::at_once) {
        counters.timeline.end_step();
        counters.channels.finish(request);
    }
    if (completion == Completion::after_all_entered && collective.spans_job)
        recording_epoch++;
    collective.stats.add_time(scope.stop_clock());
}

void count_at_starts(MPI_Request request, const char *name, CallCounts call) {
    to_world_ranks(call.comm, call.blocks);
    on_each_start(request,
                  [&stats = stats_of(call.comm), name, call, request](ThreadCounters &counters) {
                      auto collective = counters.collective(stats, name);
                      count_call(counters, collective, call, request);
                  });
}

// A rank whose recording is paused counts the epochs too, or it would fall behind the others.
void end_epoch_while_paused(MPI_Comm comm) {
    recording_step([&] { recording_epoch += spans_job(comm) ? 1 : 0; });
}

template <Completion completion, class Counts, class Next, class... Arguments>
int record_call(const char *name, Counts counts_of, Next next, Arguments... arguments) {
    const CallScope scope(Timing::precise);
    const int status = next(arguments...);
    if (status == MPI_SUCCESS && scope.counts)
        recording_step([&] {
            count_now(scope, name, completion, call_with_first(counts_of, arguments...),
                      request_among(arguments...));
        });
    if constexpr (completion == Completion::after_all_entered)
        if (status == MPI_SUCCESS && scope.outermost && !scope.counts)
            end_epoch_while_paused(last_of(arguments...));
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

// For Bcast and bcast, this hooks MPI_Bcast, MPI_Ibcast and MPI_Bcast_init.
#define RR_COUNT_ALL_FORMS(hook, Name, name, counts, completion)                                   \
    hook(Name, RR_COUNTING_HOOK(record_call<Completion::completion>, #name, counts));              \
    hook(I##name, RR_COUNTING_HOOK(record_call<Completion::at_once>, "i" #name, counts));          \
    hook(Name##_init, RR_COUNTING_HOOK(record_starts, #name "_init", counts))

void hook_collective_calls() {
    RR_COUNT_ALL_FORMS(RR_HOOK, Barrier, barrier, barrier, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Bcast, bcast, bcast, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce, reduce, reduce, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allreduce, allreduce, allreduce, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scan, scan, allreduce, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Exscan, exscan, allreduce, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce_scatter, reduce_scatter, reduce_scatter,
                       after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Reduce_scatter_block, reduce_scatter_block,
                       reduce_scatter_block, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Gather, gather, gather, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Gatherv, gatherv, gatherv, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scatter, scatter, scatter, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Scatterv, scatterv, scatterv, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allgather, allgather, allgather, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Allgatherv, allgatherv, allgatherv, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoall, alltoall, alltoall, after_all_entered);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoallv, alltoallv, alltoallv, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Alltoallw, alltoallw, alltoallw, with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_allgather, neighbor_allgather, neighbor_allgather,
                       with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_allgatherv, neighbor_allgatherv, neighbor_allgatherv,
                       with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoall, neighbor_alltoall, neighbor_allgather,
                       with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoallv, neighbor_alltoallv, neighbor_alltoallv,
                       with_own_part);
    RR_COUNT_ALL_FORMS(RR_HOOK_BOTH, Neighbor_alltoallw, neighbor_alltoallw, neighbor_alltoallw,
                       with_own_part);
}

} // namespace radixrank
