// Counts point-to-point and one-sided calls, once they have succeeded.
#include "runtime/mpi/device_memory.hpp"
#include "runtime/record/persistent.hpp"
#include "runtime/record/recorded_comm.hpp"
#include "runtime/record/recorder.hpp"

namespace radixrank {
namespace {

bool watch_devices = false;

bool on_device(const void *buffer) { return watch_devices && is_device_memory(buffer); }

// A send's communicator is its last argument, or the one before its request or status.
template <class... Arguments>
MPI_Comm communicator_among(Arguments... arguments) {
    using Last = decltype(last_of(arguments...));
    return std::get<sizeof...(arguments) - (std::is_same_v<Last, MPI_Comm> ? 1 : 2)>(
        std::tuple(arguments...));
}

// A call that also receives ends with that source and tag, the communicator, and a status or a
// request.
template <class... Arguments>
std::pair<int, int> source_and_tag_among(Arguments... arguments) {
    const std::tuple all(arguments...);
    return {std::get<sizeof...(arguments) - 4>(all), std::get<sizeof...(arguments) - 3>(all)};
}

// All sends start with a buffer, a count, a datatype, a peer and a tag. The compiler stops inlining
// by itself in a unit with so many hooks, which here would cost 10 ns a message.
template <bool waits, bool receives = false>
constexpr auto send = [](auto next, auto buffer, auto count, MPI_Datatype type, int peer, int tag,
                         auto... rest) __attribute__((flatten)) {
    ThreadCounters *const own = ThreadCounters::of_this_thread();
    const MPI_Count bytes = own ? own->type_sizes.bytes_in(count, type) : 0;
    const Timing of_large_send =
        has_request<decltype(rest)...> ? Timing::coarse : Timing::affordable;
    const CallScope scope(waits          ? Timing::affordable
                          : bytes > 2048 ? of_large_send
                                         : Timing::none,
                          own);
    const int status = next(buffer, count, type, peer, tag, rest...);
    if (status != MPI_SUCCESS || !scope.counts)
        return status;
    ThreadCounters &counters = *scope.counters;
    if (bytes > 0)
        counters.type_sizes.remember(type);
    MPI_Comm comm = communicator_among(rest...);
    MPI_Request request = request_among(rest...);
    recording_step([&] {
        if (peer != MPI_PROC_NULL)
            counters.count_send(counters.with(comm, tag, peer), bytes, on_device(buffer), request);
        if constexpr (receives)
            if (const auto [source, receive_tag] = source_and_tag_among(rest...);
                source != MPI_PROC_NULL)
                counters.count_receive(counters.with(comm, receive_tag, source), receive_tag,
                                       request);
        if constexpr (!has_request<decltype(rest)...>)
            counters.channels.finish(request);
    });
    if (waits)
        counters.timeline.end_step();
    return status;
};
constexpr auto send_and_receive = send<true, true>;
[[maybe_unused]] constexpr auto start_send_and_receive = send<false, true>;

struct Message {
    const void *buffer;
    MPI_Count count;
    MPI_Datatype type;
    int peer;
    int tag;
    MPI_Comm comm;
};

int prepared(int status, const Message &message, const MPI_Request *request) {
    if (status == MPI_SUCCESS && message.peer != MPI_PROC_NULL)
        recording_step([&] {
            on_each_start(*request, [identity = identity_of(message.comm), tag = message.tag,
                                     rank = world_rank_of(message.comm, message.peer),
                                     bytes = bytes_in(message.count, message.type),
                                     device = on_device(message.buffer),
                                     started = *request](ThreadCounters &counters) {
                counters.count_send(counters.conversation(identity, tag, rank), bytes, device,
                                    started);
            });
        });
    return status;
}

constexpr auto send_init = [](auto next, auto buffer, auto count, MPI_Datatype type, int peer,
                              int tag, MPI_Comm comm, MPI_Request *request) {
    return prepared(
        next(buffer, count, type, peer, tag, comm, request),
        {.buffer = buffer, .count = count, .type = type, .peer = peer, .tag = tag, .comm = comm},
        request);
};

[[maybe_unused]] constexpr auto partitioned_init =
    [](auto next, auto buffer, int parts, MPI_Count count, MPI_Datatype type, int peer, int tag,
       MPI_Comm comm, MPI_Info info, MPI_Request *request) {
        return prepared(next(buffer, parts, count, type, peer, tag, comm, info, request),
                        {.buffer = buffer,
                         .count = parts * count,
                         .type = type,
                         .peer = peer,
                         .tag = tag,
                         .comm = comm},
                        request);
    };

// The world ranks of the targets of each window.
class Windows {
public:
    int world_rank(MPI_Win window, int target) {
        std::unique_lock lock(mutex_);
        if (const auto known = ranks_[window].find(target); known != ranks_[window].end())
            return known->second;
        lock.unlock();
        const int rank =
            ranks_in(recorded_world(), {RR_MPI(Win_get_group), window}, {target}).front();
        lock.lock();
        return ranks_[window][target] = rank;
    }

    void forget(MPI_Win window) {
        const std::scoped_lock lock(mutex_);
        ranks_.erase(window);
    }

private:
    std::mutex mutex_;
    std::unordered_map<MPI_Win, std::unordered_map<int, int>> ranks_;
};

Windows *windows = nullptr; // kept to the end

// What a one-sided call moves.
struct Access {
    static constexpr MPI_Count no_message = -1;

    MPI_Win window;
    int target;
    const void *origin;
    MPI_Count sent = no_message;
    MPI_Count fetched = no_message;
};

void count_access(ThreadCounters &counters, const Access &access) {
    if (access.target == MPI_PROC_NULL)
        return;
    // The target takes no part, so the channel has one end. Its messages count as the origin's
    // sends.
    const ActivityKey activity = activity_of_call(0, "one-sided");
    const int target = windows->world_rank(access.window, access.target);
    PeerCounters &peer = counters.with(activity, target);
    ChannelCounter &channel = counters.channels.end(activity, ChannelEnd::sending, target);
    if (access.sent != Access::no_message)
        counters.count_send({.peer = &peer, .sending = &channel}, access.sent,
                            on_device(access.origin), MPI_REQUEST_NULL);
    if (access.fetched != Access::no_message) {
        peer.fetched.add(access.fetched);
        counters.note(*peer.activity, as_receiver, access.fetched);
        counters.channels.start(channel, access.fetched, MPI_REQUEST_NULL);
    }
    counters.channels.finish(MPI_REQUEST_NULL);
}

template <auto access_of>
constexpr auto one_sided = [](auto next, auto... a) {
    const CallScope scope(Timing::coarse);
    const int status = next(a...);
    if (status == MPI_SUCCESS && scope.counts)
        recording_step([&] { count_access(*scope.counters, call_with_first(access_of, a...)); });
    return status;
};

// Each of these has the signature of the MPI function of its name.

Access put(const void *origin, MPI_Count count, MPI_Datatype type, int target, MPI_Aint, MPI_Count,
           MPI_Datatype, MPI_Win window) {
    return {.window = window, .target = target, .origin = origin, .sent = bytes_in(count, type)};
}

Access get(void *origin, MPI_Count count, MPI_Datatype type, int target, MPI_Aint, MPI_Count,
           MPI_Datatype, MPI_Win window) {
    return {.window = window, .target = target, .origin = origin, .fetched = bytes_in(count, type)};
}

Access accumulate(const void *origin, MPI_Count count, MPI_Datatype type, int target, MPI_Aint,
                  MPI_Count, MPI_Datatype, MPI_Op, MPI_Win window) {
    return {.window = window, .target = target, .origin = origin, .sent = bytes_in(count, type)};
}

Access get_accumulate(const void *origin, MPI_Count count, MPI_Datatype type, void *,
                      MPI_Count result_count, MPI_Datatype result_type, int target, MPI_Aint,
                      MPI_Count, MPI_Datatype, MPI_Op op, MPI_Win window) {
    return {.window = window,
            .target = target,
            .origin = origin,
            .sent = op == MPI_NO_OP ? Access::no_message : bytes_in(count, type),
            .fetched = bytes_in(result_count, result_type)};
}

Access fetch_and_op(const void *origin, void *result, MPI_Datatype type, int target, MPI_Aint place,
                    MPI_Op op, MPI_Win window) {
    return get_accumulate(origin, 1, type, result, 1, type, target, place, 1, type, op, window);
}

Access compare_and_swap(const void *origin, const void *, void *, MPI_Datatype type, int target,
                        MPI_Aint, MPI_Win window) {
    return {.window = window,
            .target = target,
            .origin = origin,
            .sent = bytes_in(2, type),
            .fetched = bytes_in(1, type)};
}

void hook_sends() {
    RR_HOOK_BOTH(Send, send<false>);
    RR_HOOK_BOTH(Bsend, send<false>);
    RR_HOOK_BOTH(Rsend, send<false>);
    RR_HOOK_BOTH(Ssend, send<true>);
    RR_HOOK_BOTH(Isend, send<false>);
    RR_HOOK_BOTH(Ibsend, send<false>);
    RR_HOOK_BOTH(Irsend, send<false>);
    RR_HOOK_BOTH(Issend, send<false>);
    RR_HOOK_BOTH(Sendrecv, send_and_receive);
    RR_HOOK_BOTH(Sendrecv_replace, send_and_receive);
    RR_HOOK_BOTH(Send_init, send_init);
    RR_HOOK_BOTH(Bsend_init, send_init);
    RR_HOOK_BOTH(Rsend_init, send_init);
    RR_HOOK_BOTH(Ssend_init, send_init);
    RR_HOOK_BOTH(Isendrecv, start_send_and_receive);
    RR_HOOK_BOTH(Isendrecv_replace, start_send_and_receive);
    RR_HOOK(Psend_init, partitioned_init);
}

void hook_one_sided() {
    RR_HOOK_BOTH(Put, one_sided<put>);
    RR_HOOK_BOTH(Rput, one_sided<put>);
    RR_HOOK_BOTH(Get, one_sided<get>);
    RR_HOOK_BOTH(Rget, one_sided<get>);
    RR_HOOK_BOTH(Accumulate, one_sided<accumulate>);
    RR_HOOK_BOTH(Raccumulate, one_sided<accumulate>);
    RR_HOOK_BOTH(Get_accumulate, one_sided<get_accumulate>);
    RR_HOOK_BOTH(Rget_accumulate, one_sided<get_accumulate>);
    RR_HOOK(Fetch_and_op, one_sided<fetch_and_op>);
    RR_HOOK(Compare_and_swap, one_sided<compare_and_swap>);
    RR_HOOK(Win_free, [](auto call, MPI_Win *window) {
        if (window)
            windows->forget(*window);
        return call(window);
    });
}

} // namespace

void hook_transfers() {
    watch_devices = may_use_gpus();
    windows = new Windows;
    hook_sends();
    hook_one_sided();

    hook_persistent_requests();
}

} // namespace radixrank
