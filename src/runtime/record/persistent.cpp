#include "runtime/record/persistent.hpp"

#include "runtime/mpi/hooks.hpp"

#include <mutex>

namespace radixrank {
namespace {

struct Requests {
    std::mutex mutex;
    std::unordered_map<MPI_Request, std::function<void(ThreadCounters &)>> by_request;
};

Requests *requests = nullptr; // kept to the end

template <class Start>
int started(int count, const MPI_Request *handles, Start start) {
    const CallScope scope(Timing::none);
    const int status = start();
    if (status != MPI_SUCCESS || !scope.counts)
        return status;
    recording_step([&] {
        const std::scoped_lock lock(requests->mutex);
        for (int i = 0; i < count; i++)
            if (const auto entry = requests->by_request.find(handles[i]);
                entry != requests->by_request.end()) {
                scope.counters->channels.finish(
                    handles[i]); // its last start, if a test saw that end
                entry->second(*scope.counters);
            }
    });
    return status;
}

} // namespace

void on_each_start(MPI_Request request, std::function<void(ThreadCounters &)> count) {
    const std::scoped_lock lock(requests->mutex);
    requests->by_request[request] = std::move(count);
}

void hook_persistent_requests() {
    requests = new Requests;
    RR_HOOK(Start, [](auto call, MPI_Request *handle) {
        return started(1, handle, [&] { return call(handle); });
    });
    RR_HOOK(Startall, [](auto call, int count, MPI_Request *handles) {
        return started(count, handles, [&] { return call(count, handles); });
    });
    RR_HOOK(Request_free, [](auto call, MPI_Request *handle) {
        if (handle) {
            if (ThreadCounters *own = ThreadCounters::of_this_thread())
                own->channels.forget(*handle);
            const std::scoped_lock lock(requests->mutex);
            requests->by_request.erase(*handle);
        }
        return call(handle);
    });
}

} // namespace radixrank
