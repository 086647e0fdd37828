#include "runtime/record/thread_counters.hpp"

#include "runtime/record/recorded_comm.hpp"

#include <cstdio>
#include <deque>

namespace radixrank {

std::atomic<bool> recording_on;
std::atomic<bool> recording_finished;
std::atomic<std::uint64_t> recording_epoch;

namespace {

// Beyond so many pairs of an activity and a peer, a thread keeps new ones by peer alone.
constexpr std::size_t most_peer_counters = 65536;

std::atomic<bool> is_lost;
std::array<char, 200> cause_of_loss;

// A thread that ends leaves its counters for the next to go on with.
struct Pool {
    std::mutex mutex;
    std::deque<ThreadCounters> all;
    std::vector<ThreadCounters *> idle;
};

Pool &pool() {
    static auto *const kept = new Pool;
    return *kept;
}

} // namespace

void lose_recording(const std::exception &failure) noexcept {
    recording_on = false;
    if (!is_lost.exchange(true))
        std::snprintf(cause_of_loss.data(), cause_of_loss.size(), "%s", cause_of(failure));
}

void check_recording() {
    if (is_lost)
        throw std::runtime_error(cause_of_loss.data());
}

ThreadCounters *ThreadCounters::take_from_pool() noexcept {
    // A key's destructor, unlike a thread_local's, does not run in exit(), where MPI may yet be
    // used.
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, [](void *) {
            const std::scoped_lock lock(pool().mutex);
            pool().idle.push_back(std::exchange(own_, nullptr));
        });
        return made;
    }();
    if (is_lost)
        return nullptr;
    recording_step([] {
        const std::scoped_lock lock(pool().mutex);
        if (pool().idle.empty()) {
            pool().idle.reserve(pool().all.size() + 1); // so that giving it back cannot fail
            pool().idle.push_back(&pool().all.emplace_back());
        }
        own_ = pool().idle.back();
        pool().idle.pop_back();
        pthread_setspecific(key, own_);
    });
    return own_;
}

Timeline::Activity &ThreadCounters::activity(ActivityKey key) {
    if (Timeline::Activity *known = timeline.known_activity(key))
        return *known;
    const std::scoped_lock lock(growth_);
    return timeline.activity(key);
}

PeerCounters &ThreadCounters::with(ActivityKey activity, int world_rank) {
    if (const auto known = peers_.find({activity, world_rank}); known != peers_.end())
        return known->second;
    const std::scoped_lock lock(growth_);
    Timeline::Activity &kept =
        timeline.activity(peers_.size() < most_peer_counters ? activity : other_activity);
    PeerCounters &counters = peers_[{kept.key(), world_rank}];
    counters.activity = &kept;
    return counters;
}

ThreadCounters::Conversation ThreadCounters::conversation(std::uint64_t identity, int tag,
                                                          int world_rank) {
    return {.peer = &with(activity_of_tag(identity, tag), world_rank),
            .sending = &channels.end(identity, ChannelEnd::sending, world_rank),
            .receiving = &channels.end(identity, ChannelEnd::receiving, world_rank)};
}

const ThreadCounters::Conversation &ThreadCounters::look_up(CacheEntry &entry, MPI_Comm comm,
                                                            int tag, int peer) {
    entry = {.comm = comm,
             .peer = peer,
             .tag_class = static_cast<unsigned>(tag) % tag_classes,
             .generation = comm_generation(),
             .conversation = conversation(identity_of(comm), tag, world_rank_of(comm, peer))};
    return entry.conversation;
}

ThreadCounters::Collective ThreadCounters::collective(CommStats &stats, const char *name) {
    const ActivityKey key = activity_of_call(identity_of(stats), name);
    return {.key = key,
            .activity = &activity(key),
            .channel = &channels.end(identity_of(stats), name, ChannelEnd::no_peer),
            .stats = {stats, name}};
}

ThreadCounters::Collective &ThreadCounters::look_up(CollectiveEntry &entry, MPI_Comm comm,
                                                    const char *name) {
    entry = {.comm = comm,
             .name = name,
             .generation = comm_generation(),
             .collective = collective(stats_of(comm), name)};
    entry.collective.spans_job = spans_job(comm);
    return entry.collective;
}

Totals ThreadCounters::totals(int self) {
    Totals totals;
    totals.channels.emplace();
    int threads_with_channels = 0;
    const auto keep = [&](Traffic &traffic, ActivityKey activity, int from, int to, Count count) {
        if (count.messages == 0)
            return;
        traffic.flows.push_back(
            {from, to, static_cast<double>(count.bytes), static_cast<double>(count.messages)});
        totals.by_activity.push_back({.activity = activity, .flow = traffic.flows.back()});
    };
    const std::scoped_lock lock(pool().mutex);
    for (const ThreadCounters &counters : pool().all) {
        const std::scoped_lock no_growth(counters.growth_);
        if (counters.clock.seconds_inside() > totals.seconds) {
            totals.seconds = counters.clock.seconds_inside();
            totals.is_clock_coarse = counters.clock.is_coarse();
            if (CallClock::counts_cpu_time)
                totals.cpu_seconds_outside = counters.clock.seconds_outside();
        }
        if (counters.channels.is_used()) {
            totals.channels = counters.channels.counts(self);
            if (++threads_with_channels > 1 || totals.channels->empty())
                totals.channels.reset();
        }
        totals.mpi_io_bytes += static_cast<double>(counters.mpi_io_bytes);
        totals.timelines.push_back(counters.timeline.appearances());
        for (const auto &[key, peer] : counters.peers_) {
            if (key.rank == MPI_UNDEFINED)
                continue;
            keep(totals.transfers, key.activity, self, key.rank, peer.sent);
            keep(totals.transfers, key.activity, key.rank, self, peer.fetched);
            keep(totals.blocks, key.activity, self, key.rank, peer.blocks);
            if (peer.device_bytes > 0)
                totals.from_devices.flows.push_back(
                    {self, key.rank, static_cast<double>(peer.device_bytes), 0});
        }
    }
    for (Traffic *traffic : {&totals.transfers, &totals.blocks, &totals.from_devices})
        traffic->merge();
    return totals;
}

} // namespace radixrank
