#include "runtime/record/thread_channels.hpp"

#include "runtime/mpi/failure.hpp"

namespace radixrank {
namespace {

constexpr std::size_t most_channel_ends = 1024;

// Another thread may complete this one's requests.
constexpr std::size_t most_followed_calls = 16384;

} // namespace

ChannelCounter &ThreadChannels::end(std::uint64_t communicator, std::string_view call, int peer) {
    peer = peer < 0 ? ChannelEnd::no_peer : peer;
    const std::tuple key(communicator, call, peer);
    if (const auto known = ends_.find(key); known != ends_.end())
        return known->second;
    const std::scoped_lock lock(growth_);
    has_too_many_ = ends_.size() >= most_channel_ends;
    if (has_too_many_)
        return surplus_;
    const ChannelEnd fresh{.communicator = communicator, .call = std::string(call), .peer = peer};
    return ends_.emplace(key, fresh).first->second;
}

void ThreadChannels::begin_stretch(ChannelCounter &end, std::uint64_t bytes, MPI_Request request,
                                   bool is_root) {
    const DefaultFloatingPoint floating_point;
    const Moment start{.order = moments_++, .computed = clock_.seconds_outside()};
    const std::scoped_lock lock(growth_);
    end.begin_stretch(bytes, start, is_root);
    if (followed_.size() >= most_followed_calls)
        followed_.clear();
    followed_.emplace(request, Followed{.end = &end, .start = start});
}

void ThreadChannels::finish_followed(MPI_Request request) {
    const auto [first, last] = followed_.equal_range(request);
    if (first == last)
        return;
    const DefaultFloatingPoint floating_point;
    const double computed = clock_.seconds_outside();
    const std::scoped_lock lock(growth_);
    for (auto call = first; call != last; ++call)
        call->second.end->note_finish(call->second.start,
                                      {.order = moments_++, .computed = computed});
    followed_.erase(first, last);
}

bool ThreadChannels::is_used() const {
    const std::scoped_lock lock(growth_);
    return !ends_.empty();
}

std::vector<ChannelEnd> ThreadChannels::counts(int rank) const {
    const std::scoped_lock lock(growth_);
    std::vector<ChannelEnd> all;
    for (const auto &[key, counter] : ends_) {
        ChannelEnd end = counter.counts();
        end.rank = rank;
        const bool leaves_job = end.call == ChannelEnd::sending && end.peer == ChannelEnd::no_peer;
        if (!has_too_many_ && !end.stretches.empty() && !leaves_job)
            all.push_back(std::move(end));
    }
    return all;
}

} // namespace radixrank
