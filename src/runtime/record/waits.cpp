// Times the calls that wait, and notes which messages a rank waits for.
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/recorder.hpp"

namespace radixrank {
namespace {

constexpr auto timed = [](auto next, auto... a) {
    const CallScope scope;
    return next(a...);
};

constexpr auto waiting = [](auto next, auto... a) {
    const CallScope scope;
    if (scope.counts)
        scope.counters->timeline.end_step();
    return next(a...);
};

bool names_an_activity(int source, int tag) {
    return source != MPI_PROC_NULL && tag != MPI_ANY_TAG;
}

template <bool waits>
constexpr auto receive = [](auto next, void *buffer, auto count, MPI_Datatype type, int source,
                            int tag, MPI_Comm comm, auto *result) __attribute__((flatten)) {
    const CallScope scope(waits ? CallScope::coarse : CallScope::untimed);
    const int status = next(buffer, count, type, source, tag, comm, result);
    if (status == MPI_SUCCESS && scope.counts && names_an_activity(source, tag))
        recording_step([&] { scope.counters->count_receive(comm, tag); });
    if (waits && scope.counts)
        scope.counters->timeline.end_step();
    return status;
};

constexpr auto receive_init = [](auto next, void *buffer, auto count, MPI_Datatype type, int source,
                                 int tag, MPI_Comm comm, MPI_Request *request) {
    const int status = next(buffer, count, type, source, tag, comm, request);
    if (status == MPI_SUCCESS && names_an_activity(source, tag))
        recording_step([&] {
            on_each_start(*request, [activity = activity_of_tag(identity_of(comm), tag)](
                                        ThreadCounters &counters) {
                counters.note(counters.activity(activity), as_receiver, 0);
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

} // namespace

void hook_waits() {
    RR_HOOK_BOTH(Recv, receive<true>);
    RR_HOOK_BOTH(Irecv, receive<false>);
    RR_HOOK_BOTH(Recv_init, receive_init);
    RR_HOOK_BOTH(Mrecv, waiting);
    RR_HOOK(Probe, waiting);
    RR_HOOK(Mprobe, waiting);
    RR_HOOK(Iprobe, timed);
    RR_HOOK(Improbe, timed);
    RR_HOOK(Wait, waiting);
    RR_HOOK(Waitall, waiting);
    RR_HOOK(Waitany, waiting);
    RR_HOOK(Waitsome, waiting);
    RR_HOOK(Test, timed);
    RR_HOOK(Testall, timed);
    RR_HOOK(Testany, timed);
    RR_HOOK(Testsome, timed);
    RR_HOOK(Win_fence, waiting);
    RR_HOOK(Win_complete, waiting);
    RR_HOOK(Win_wait, waiting);
    RR_HOOK(Win_unlock, waiting);
    RR_HOOK(Win_unlock_all, waiting);
    RR_HOOK(Win_flush, waiting);
    RR_HOOK(Win_flush_all, waiting);
    hook_file_access();
}

} // namespace radixrank
