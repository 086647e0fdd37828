#include "runtime/record/thread_counters.hpp"

#include "runtime/record/recorded_comm.hpp"

#include <cstdio>
#include <deque>

namespace radixrank {

std::atomic<bool> recording_on;
std::atomic<bool> recording_finished;

namespace {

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

PeerCounters &ThreadCounters::look_up(MPI_Comm comm, int peer) {
    return with(world_rank_of(comm, peer));
}

Totals ThreadCounters::totals() {
    const int self = rank_in(recorded_world());
    const auto keep = [](Traffic &traffic, int from, int to, Count count) {
        if (count.bytes + count.messages > 0 && from != MPI_UNDEFINED && to != MPI_UNDEFINED)
            traffic.flows.push_back(
                {from, to, static_cast<double>(count.bytes), static_cast<double>(count.messages)});
    };
    Totals totals;
    const std::scoped_lock lock(pool().mutex);
    for (const ThreadCounters &counters : pool().all) {
        totals.seconds = std::max(totals.seconds, 1e-9 * static_cast<double>(counters.time_inside));
        for (const auto &[peer, peer_counters] : counters.peers_) {
            keep(totals.transfers, self, peer, peer_counters.sent);
            keep(totals.transfers, peer, self, peer_counters.fetched);
            keep(totals.blocks, self, peer, peer_counters.blocks);
            keep(totals.from_devices, self, peer, {peer_counters.device_bytes, 0});
        }
    }
    return totals;
}

} // namespace radixrank
