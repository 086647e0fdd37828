// One thread's counts. A send takes no lock, except the first to a peer on a communicator.
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/timeline/timeline.hpp"
#include "runtime/mpi/calls.hpp"
#include "runtime/mpi/comm_table.hpp"
#include "runtime/record/comm_stats.hpp"
#include "runtime/record/thread_channels.hpp"
#include "runtime/record/type_sizes.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace radixrank {

extern std::atomic<bool> recording_on;
extern std::atomic<bool> recording_finished;
extern std::atomic<std::uint64_t> recording_epoch;

// The recorder's boundary: if work() fails, the recording is lost and the program goes on.
void lose_recording(const std::exception &failure) noexcept;
template <class Work>
void recording_step(Work work) {
    if (!recording_finished)
        contained(work, lose_recording);
}

// Throws if this process's recording is lost.
void check_recording();

struct Count {
    void add(std::uint64_t amount) {
        bytes += amount;
        messages++;
    }

    std::uint64_t bytes = 0;
    std::uint64_t messages = 0;
};

// What went between this rank and one other in one activity.
struct PeerCounters {
    Timeline::Activity *activity = nullptr;

    Count sent;
    Count fetched; // by one-sided calls
    Count blocks;  // of collectives
    std::uint64_t device_bytes = 0;
};

// One activity's traffic between two ranks.
struct ActivityFlow {
    ActivityKey activity;
    Flow flow;
};

struct Totals {
    Traffic transfers;
    Traffic blocks;
    Traffic from_devices;
    std::vector<ActivityFlow> by_activity; // the transfers and the blocks again
    std::vector<std::vector<Appearance>> timelines;
    // Nothing if there were too many, or if several threads called MPI and so are not in step.
    std::optional<std::vector<ChannelEnd>> channels;
    double seconds = 0; // in MPI; these three are of the thread that was there most
    std::optional<double> cpu_seconds_outside;
    bool is_clock_coarse = false;
    double mpi_io_bytes = 0;
    bool is_sampled = false;
};

class ThreadCounters {
public:
    // Null if memory has run out.
    static ThreadCounters *of_this_thread() { return own_ ? own_ : take_from_pool(); }

    // Of all threads, for the process with that world rank. A thread that is still counting is not
    // stopped, so its last call may be half counted.
    static Totals totals(int self);

    Timeline::Activity &activity(ActivityKey key);

    // A peer outside the world has the rank MPI_UNDEFINED, and is left out of the totals.
    PeerCounters &with(ActivityKey activity, int world_rank);

    // Where the messages of one tag, to and from one peer, are counted.
    struct Conversation {
        PeerCounters *peer = nullptr;
        ChannelCounter *sending = nullptr;
        ChannelCounter *receiving = nullptr;
    };

    // The peer may be MPI_ANY_SOURCE.
    Conversation with(MPI_Comm comm, int tag, int peer) {
        const unsigned tag_class = static_cast<unsigned>(tag) % tag_classes;
        CacheEntry &cached =
            cache_[(hash_of(comm) + 67 * tag_class + static_cast<unsigned>(peer)) % cache_.size()];
        const bool is_known = cached.comm == comm && cached.peer == peer &&
                              cached.tag_class == tag_class &&
                              cached.generation == comm_generation();
        return __builtin_expect(is_known, true) ? cached.conversation
                                                : look_up(cached, comm, tag, peer);
    }

    // The same by a communicator's identity and a world rank.
    Conversation conversation(std::uint64_t identity, int tag, int world_rank);

    // Where the calls of one collective on one communicator are counted.
    struct Collective {
        ActivityKey key = other_activity; // an activity with no room of its own has another
        Timeline::Activity *activity = nullptr;
        ChannelCounter *channel = nullptr;
        CollectiveCounter stats = {};
        bool spans_job = false;
    };

    // `name` is a literal. The result holds until the next call.
    Collective &of(MPI_Comm comm, const char *name) {
        CollectiveEntry &cached =
            collectives_[(hash_of(comm) + std::hash<const char *>()(name)) % collectives_.size()];
        const bool is_known =
            cached.comm == comm && cached.name == name && cached.generation == comm_generation();
        return is_known ? cached.collective : look_up(cached, comm, name);
    }

    // The same without the communicator, and so without `spans_job`.
    Collective collective(CommStats &stats, const char *name);

    void note(Timeline::Activity &activity, ActivityRole role, std::uint64_t bytes) {
        timeline.note(activity, role, bytes, recording_epoch.load(std::memory_order_relaxed));
    }

    // `request` is as for ThreadChannels.
    void count_send(const Conversation &to, std::uint64_t bytes, bool from_device,
                    MPI_Request request) {
        to.peer->sent.add(bytes);
        to.peer->device_bytes += from_device ? bytes : 0;
        note(*to.peer->activity, as_sender, bytes);
        channels.start(*to.sending, bytes, request);
    }

    // Its bytes are the sender's to count.
    void count_receive(const Conversation &from, int tag, MPI_Request request) {
        if (tag != MPI_ANY_TAG)
            note(*from.peer->activity, as_receiver, 0);
        channels.start(*from.receiving, 0, request);
    }

    CallClock clock;
    ThreadChannels channels{clock};
    Timeline timeline;
    TypeSizes type_sizes;
    std::uint64_t mpi_io_bytes = 0;

    bool inside = false; // a call is under way, so any other is MPI's own

private:
    struct PeerKey {
        bool operator==(const PeerKey &other) const {
            return activity == other.activity && rank == other.rank;
        }

        ActivityKey activity;
        int rank;
    };
    struct PeerKeyHash {
        std::size_t operator()(const PeerKey &key) const noexcept {
            return key.activity + static_cast<unsigned>(key.rank);
        }
    };

    struct alignas(64) CacheEntry {
        MPI_Comm comm{};
        int peer = 0;
        unsigned tag_class = 0;
        unsigned generation = 0;
        Conversation conversation = {};
    };

    struct CollectiveEntry {
        MPI_Comm comm{};
        const char *name = nullptr;
        unsigned generation = 0;
        Collective collective = {};
    };

    static unsigned hash_of(MPI_Comm comm) {
        return static_cast<unsigned>(std::hash<MPI_Comm>()(comm) * 0x9e3779b1 >> 16);
    }
    static unsigned comm_generation() {
        return comm_table::generation.load(std::memory_order_relaxed);
    }

    [[gnu::noinline]] static ThreadCounters *take_from_pool() noexcept;
    [[gnu::noinline]] const Conversation &look_up(CacheEntry &entry, MPI_Comm comm, int tag,
                                                  int peer);
    [[gnu::noinline]] Collective &look_up(CollectiveEntry &entry, MPI_Comm comm, const char *name);

    static inline thread_local ThreadCounters *own_ = nullptr;
    mutable std::mutex growth_; // held to add to peers_ or the timeline, and by totals()
    std::unordered_map<PeerKey, PeerCounters, PeerKeyHash> peers_;
    std::array<CacheEntry, 1024> cache_{};
    std::array<CollectiveEntry, 128> collectives_{};
};

// One call of the program's, which it times.
class CallScope {
public:
    [[gnu::always_inline]] explicit CallScope(
        Timing timing = Timing::affordable, ThreadCounters *own = ThreadCounters::of_this_thread())
        : counters(own), outermost(counters && !std::exchange(counters->inside, true)),
          counts(outermost && recording_on.load(std::memory_order_relaxed)),
          is_timed_(counts && CallClock::times(timing)) {
        if (is_timed_)
            counters->clock.enter(timing);
    }
    CallScope(const CallScope &) = delete;
    CallScope &operator=(const CallScope &) = delete;
    [[gnu::always_inline]] ~CallScope() {
        stop_clock();
        if (outermost)
            counters->inside = false;
    }

    // Returns the call's nanoseconds, the first time.
    [[gnu::always_inline]] std::int64_t stop_clock() const {
        return std::exchange(is_timed_, false) ? counters->clock.leave() : 0;
    }

    ThreadCounters *const counters; // not null if the call is the outermost
    const bool outermost;
    const bool counts;

private:
    mutable bool is_timed_;
};

} // namespace radixrank
