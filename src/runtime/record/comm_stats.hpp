// What the recorder keeps for each communicator. It never communicates before the end, so it cannot
// hang a program, and the members of a communicator work out one name for it on their own.
#pragma once

#include "core/traffic/recording.hpp"
#include "runtime/communicators/creation.hpp"
#include "runtime/record/collective_counts.hpp"

namespace radixrank {

struct CommStats;

void start_comm_stats(MPI_Comm world);
MPI_Comm recorded_world();

// Of a peer, which on an intercommunicator is a remote one.
int world_rank_of(MPI_Comm comm, int peer);

// Kept to the end, also if the communicator is freed.
CommStats &stats_of(MPI_Comm comm);
void add_call(CommStats &stats, const char *name, const CallCounts &call, double seconds);

const std::vector<int> &destinations_of(MPI_Comm comm);

std::string serialize_comm_stats();

// Puts the members' statistics together.
class CommStatsSum {
public:
    void add(const std::string &bytes);
    std::vector<Communicator> communicators() const;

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
