// Times the calls that wait, and notes which messages a rank waits for.
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/recorder.hpp"

namespace radixrank {
namespace {

template <Timing timing>
constexpr auto timed = [](auto next, auto... a) {
    const CallScope scope(timing);
    return next(a...);
};
constexpr auto polling = timed<Timing::coarse>;
constexpr auto setting_up = timed<Timing::affordable>;

constexpr auto waiting = [](auto next, auto... a) {
    const CallScope scope;
    if (scope.counts)
        scope.counters->timeline.end_step();
    return next(a...);
};

enum class Completes { all, some, those_ready };

// MPI sets a request that it completes to null, unless that is a persistent one.
template <class Call>
[[gnu::noinline]] int complete_followed(ThreadChannels &channels, Completes which, int count,
                                        const MPI_Request *requests, Call call) {
    std::vector<std::pair<int, MPI_Request>> followed;
    recording_step([&] {
        for (int i = 0; requests && i < count; i++)
            if (channels.follows(requests[i]))
                followed.emplace_back(i, requests[i]);
    });
    const int status = call();
    for (const auto &[i, request] : followed)
        if (which == Completes::all || requests[i] != request)
            channels.finish(request);
    return status;
}

template <class Call>
int complete(Completes which, int count, const MPI_Request *requests, Call call) {
    const bool waits = which != Completes::those_ready;
    const CallScope scope(waits ? Timing::affordable : Timing::coarse);
    if (scope.counts && waits)
        scope.counters->timeline.end_step();
    if (!scope.counts || !scope.counters->channels.follows_any())
        return call();
    return complete_followed(scope.counters->channels, which, count, requests, call);
}

template <Completes which>
constexpr auto complete_one = [](auto next, MPI_Request *request, auto... rest) {
    return complete(which, 1, request, [&] { return next(request, rest...); });
};

template <Completes which>
constexpr auto complete_among = [](auto next, int count, MPI_Request *requests, auto... rest) {
    return complete(which, count, requests, [&] { return next(count, requests, rest...); });
};

void count_receive(ThreadCounters &counters, int source, int tag, MPI_Comm comm,
                   MPI_Request request) {
    recording_step([&] {
        if (source != MPI_PROC_NULL)
            counters.count_receive(counters.with(comm, tag, source), tag, request);
        if (counters.channels.follows_any() && request == MPI_REQUEST_NULL)
            counters.channels.finish(request);
    });
}

template <bool waits>
constexpr auto receive = [](auto next, void *buffer, auto count, MPI_Datatype type, int source,
                            int tag, MPI_Comm comm, auto *result) __attribute__((flatten)) {
    const CallScope scope(waits ? Timing::affordable : Timing::none);
    const int status = next(buffer, count, type, source, tag, comm, result);
    if (status == MPI_SUCCESS && scope.counts)
        count_receive(*scope.counters, source, tag, comm, request_among(result));
    if (waits && scope.counts)
        scope.counters->timeline.end_step();
    return status;
};

// A probe that takes its message off the queue is that message's receive.
constexpr auto matching_probe = [](auto next, int source, int tag, MPI_Comm comm,
                                   MPI_Message *message, MPI_Status *found) {
    const CallScope scope;
    const int status = next(source, tag, comm, message, found);
    if (status == MPI_SUCCESS && scope.counts) {
        count_receive(*scope.counters, source, tag, comm, MPI_REQUEST_NULL);
        scope.counters->timeline.end_step();
    }
    return status;
};

constexpr auto matching_poll = [](auto next, int source, int tag, MPI_Comm comm, int *is_found,
                                  MPI_Message *message, MPI_Status *found) {
    const CallScope scope(Timing::coarse);
    const int status = next(source, tag, comm, is_found, message, found);
    if (status == MPI_SUCCESS && scope.counts && *is_found)
        count_receive(*scope.counters, source, tag, comm, MPI_REQUEST_NULL);
    return status;
};

constexpr auto receive_init = [](auto next, void *buffer, auto count, MPI_Datatype type, int source,
                                 int tag, MPI_Comm comm, MPI_Request *request) {
    const int status = next(buffer, count, type, source, tag, comm, request);
    if (status == MPI_SUCCESS && source != MPI_PROC_NULL)
        recording_step([&] {
            on_each_start(*request, [identity = identity_of(comm),
                                     rank = world_rank_of(comm, source), tag,
                                     started = *request](ThreadCounters &counters) {
                counters.count_receive(counters.conversation(identity, tag, rank), tag, started);
            });
        });
    return status;
};

// MPI hands the data of a collective file access to a few ranks of each node, by ways of its own.
// `count_at` is the count's position among the arguments, and the datatype follows it.
template <std::size_t count_at>
constexpr auto file_access = [](auto next, auto... a) {
    const CallScope scope;
    const int status = next(a...);
    const std::tuple all(a...);
    if (status == MPI_SUCCESS && scope.counts)
        scope.counters->mpi_io_bytes +=
            bytes_in(std::get<count_at>(all), std::get<count_at + 1>(all));
    return status;
};

void hook_file_access() {
    RR_HOOK_BOTH(File_read_all, file_access<2>);
    RR_HOOK_BOTH(File_iread_all, file_access<2>);
    RR_HOOK_BOTH(File_read_all_begin, file_access<2>);
    RR_HOOK_BOTH(File_read_at_all, file_access<3>);
    RR_HOOK_BOTH(File_iread_at_all, file_access<3>);
    RR_HOOK_BOTH(File_read_at_all_begin, file_access<3>);
    RR_HOOK_BOTH(File_write_all, file_access<2>);
    RR_HOOK_BOTH(File_iwrite_all, file_access<2>);
    RR_HOOK_BOTH(File_write_all_begin, file_access<2>);
    RR_HOOK_BOTH(File_write_at_all, file_access<3>);
    RR_HOOK_BOTH(File_iwrite_at_all, file_access<3>);
    RR_HOOK_BOTH(File_write_at_all_begin, file_access<3>);
}

// These wait for other ranks too, which must not pass for computing.
void hook_setting_up() {
    RR_HOOK(Comm_dup, setting_up);
    RR_HOOK(Comm_split, setting_up);
    RR_HOOK(Comm_split_type, setting_up);
    RR_HOOK(Comm_create, setting_up);
    RR_HOOK(Comm_create_group, setting_up);
    RR_HOOK(Cart_create, setting_up);
    RR_HOOK(Cart_sub, setting_up);
    RR_HOOK(Graph_create, setting_up);
    RR_HOOK(Dist_graph_create, setting_up);
    RR_HOOK(Dist_graph_create_adjacent, setting_up);
    RR_HOOK(Intercomm_create, setting_up);
    RR_HOOK(Intercomm_merge, setting_up);
    RR_HOOK(File_open, setting_up);
    RR_HOOK(Win_create, setting_up);
    RR_HOOK(Win_allocate, setting_up);
    RR_HOOK(Win_allocate_shared, setting_up);
    RR_HOOK(Win_free, setting_up);
}

} // namespace

void hook_waits() {
    RR_HOOK_BOTH(Recv, receive<true>);
    RR_HOOK_BOTH(Irecv, receive<false>);
    RR_HOOK_BOTH(Recv_init, receive_init);
    RR_HOOK_BOTH(Mrecv, waiting);
    RR_HOOK(Probe, waiting);
    RR_HOOK(Mprobe, matching_probe);
    RR_HOOK(Iprobe, polling);
    RR_HOOK(Improbe, matching_poll);
    RR_HOOK(Wait, complete_one<Completes::all>);
    RR_HOOK(Waitall, complete_among<Completes::all>);
    RR_HOOK(Waitany, complete_among<Completes::some>);
    RR_HOOK(Waitsome, complete_among<Completes::some>);
    RR_HOOK(Test, complete_one<Completes::those_ready>);
    RR_HOOK(Testall, complete_among<Completes::those_ready>);
    RR_HOOK(Testany, complete_among<Completes::those_ready>);
    RR_HOOK(Testsome, complete_among<Completes::those_ready>);
    RR_HOOK(Win_fence, waiting);
    RR_HOOK(Win_complete, waiting);
    RR_HOOK(Win_wait, waiting);
    RR_HOOK(Win_unlock, waiting);
    RR_HOOK(Win_unlock_all, waiting);
    RR_HOOK(Win_flush, waiting);
    RR_HOOK(Win_flush_all, waiting);
    hook_file_access();
    hook_setting_up();
}

} // namespace radixrank
