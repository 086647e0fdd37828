// One thread's ends of channels. Only the few calls that begin a stretch are followed to their
// finish.
#pragma once

#include "core/timeline/channel.hpp"
#include "runtime/mpi/hooks.hpp"
#include "runtime/record/call_clock.hpp"

#include <map>
#include <mutex>
#include <unordered_map>

namespace radixrank {

// Of a call with these arguments.
template <class... Arguments>
constexpr bool has_request =
    std::is_same_v<decltype(last_of(std::declval<Arguments>()...)), MPI_Request *>;

// MPI_REQUEST_NULL for a blocking call.
template <class... Arguments>
MPI_Request request_among(Arguments... arguments) {
    if constexpr (has_request<Arguments...>)
        return *last_of(arguments...);
    else
        return MPI_REQUEST_NULL;
}

class ThreadChannels {
public:
    explicit ThreadChannels(const CallClock &clock) : clock_(clock) {}

    // The result lives as long as this. `call` must too.
    ChannelCounter &end(std::uint64_t communicator, std::string_view call, int peer);

    // A blocking call has the request MPI_REQUEST_NULL, and is finished like any other.
    void start(ChannelCounter &end, std::uint64_t bytes, MPI_Request request,
               bool is_root = false) {
        if (!end.count(bytes))
            begin_stretch(end, bytes, request, is_root);
    }
    void finish(MPI_Request request) {
        if (follows_any())
            finish_followed(request);
    }

    void forget(MPI_Request request) { followed_.erase(request); }

    bool follows_any() const { return !followed_.empty(); }
    bool follows(MPI_Request request) const { return followed_.count(request) > 0; }

    // These two may be called from any thread. There are no counts if there were too many channels.
    bool is_used() const;
    std::vector<ChannelEnd> counts(int rank) const;

private:
    struct Followed {
        ChannelCounter *end;
        Moment start;
    };

    [[gnu::noinline]] void begin_stretch(ChannelCounter &end, std::uint64_t bytes,
                                         MPI_Request request, bool is_root);
    [[gnu::noinline]] void finish_followed(MPI_Request request);

    const CallClock &clock_;
    mutable std::mutex growth_; // held to add an end or a stretch
    std::map<std::tuple<std::uint64_t, std::string_view, int>, ChannelCounter> ends_;
    ChannelCounter surplus_{{}};
    bool has_too_many_ = false;
    int moments_ = 0;
    // MPI may give one handle to all requests that were done at once.
    std::unordered_multimap<MPI_Request, Followed> followed_;
};

} // namespace radixrank
