#include "runtime/record/tally.hpp"

#include "runtime/record/books.hpp"

#include <deque>

namespace radixrank {

std::atomic<bool> recording_on;
std::atomic<bool> recording_finished;
std::atomic<unsigned> communicator_generation{1};

namespace {

// A thread that ends leaves its tally for the next to go on with.
struct Pool {
    std::mutex mutex;
    std::deque<Tally> all;
    std::vector<Tally *> idle;
};

Pool &pool() {
    static auto *const kept = new Pool;
    return *kept;
}

} // namespace

Tally &Tally::adopt() {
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
    const std::scoped_lock lock(pool().mutex);
    if (pool().idle.empty())
        pool().idle.push_back(&pool().all.emplace_back());
    own_ = pool().idle.back();
    pool().idle.pop_back();
    pthread_setspecific(key, own_);
    return *own_;
}

Account &Tally::look_up(MPI_Comm comm, int peer) { return with(world_rank_of(comm, peer)); }

Totals Tally::totals() {
    const int self = rank_in(recorded_world());
    const auto keep = [](Traffic &traffic, int from, int to, Count count) {
        if (count.bytes + count.messages > 0 && from != MPI_UNDEFINED && to != MPI_UNDEFINED)
            traffic.flows.push_back(
                {from, to, static_cast<double>(count.bytes), static_cast<double>(count.messages)});
    };
    Totals totals;
    const std::scoped_lock lock(pool().mutex);
    for (const Tally &tally : pool().all) {
        totals.seconds = std::max(totals.seconds, 1e-9 * static_cast<double>(tally.time_inside));
        for (const auto &[peer, account] : tally.accounts_) {
            keep(totals.transfers, self, peer, account.sent);
            keep(totals.transfers, peer, self, account.fetched);
            keep(totals.blocks, self, peer, account.blocks);
            keep(totals.from_devices, self, peer, {account.device_bytes, 0});
        }
    }
    return totals;
}

} // namespace radixrank
