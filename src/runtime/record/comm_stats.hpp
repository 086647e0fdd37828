// The collectives of each communicator, kept to the end of the job.
#pragma once

#include "core/base/rank_runs.hpp"
#include "core/recording/recording.hpp"
#include "core/timeline/phase_finder.hpp"
#include "runtime/record/collective_counts.hpp"

#include <atomic>
#include <map>
#include <memory>

namespace radixrank {

struct CommDescription {
    std::uint64_t identity = 0; // the same on all members
    const char *call = "other";
    int sequence = 1;
    bool modelled = false;
    std::shared_ptr<const RankRuns> members = {}; // as the world's ranks
};

struct CommStats;

void start_comm_stats();

// A process keeps a bounded number. Any further communicators share one that is not modelled.
CommStats &stats_for(const CommDescription &description, int own_world_rank);

// One thread's way to the statistics of one collective. It takes the lock only for a call of
// another root or size than the last. The sums are atomic, since communicators may share
// statistics.
class CollectiveCounter {
public:
    struct Size {
        std::atomic<std::uint64_t> calls = 0;
        std::atomic<std::uint64_t> bytes = 0;
    };
    struct Sums {
        std::atomic<std::int64_t> nanoseconds = 0;
        std::map<std::pair<int, int>, Size> sizes; // by root, and by the bits of the size
    };

    CollectiveCounter() = default;
    CollectiveCounter(CommStats &stats, const char *name);

    void add_call(const CallCounts &call);
    void add_time(std::int64_t nanoseconds) { sums_->nanoseconds += nanoseconds; }

private:
    Sums *sums_ = nullptr;
    bool has_roots_ = false;
    std::pair<int, int> last_class_ = {-1, -1};
    Size *last_size_ = nullptr;
};

std::uint64_t identity_of(const CommStats &stats);

std::string serialize_comm_stats();

// Puts the members' statistics together.
class CommStatsSum {
public:
    void add(const std::string &bytes);

    // Sets the recording's communicators, and gives its channels their numbers in place of
    // identities.
    void finish(const PhaseAssignment &phases, Recording &recording) const;

    // Whether some process had more communicators than it keeps.
    bool has_overflowed() const;

private:
    struct Use {
        double seconds = 0;
        std::map<std::pair<int, int>, SizeClass> sizes;
    };
    struct Sum {
        Communicator description;
        std::map<std::string, Use> uses;
    };

    std::map<std::uint64_t, Sum> sums_;
};

} // namespace radixrank
