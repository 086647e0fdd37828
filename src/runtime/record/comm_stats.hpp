// The collectives of each communicator, kept to the end of the job.
#pragma once

#include "core/base/rank_runs.hpp"
#include "core/recording/recording.hpp"
#include "core/timeline/phase_finder.hpp"
#include "runtime/record/collective_counts.hpp"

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

void add_call(CommStats &stats, const char *name, const CallCounts &call, std::int64_t nanoseconds);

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
