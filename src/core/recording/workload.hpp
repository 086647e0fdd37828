// A recording as traffic between ranks, with each collective as its MPI's algorithm makes it.
#pragma once

#include "core/recording/recording.hpp"

#include <memory>

namespace radixrank {

class LeaderTraffic;

// Traffic inside a communicator that is not spelt out pair by pair.
struct GroupTraffic {
    enum class Shape {
        all_pairs, // the amounts go from each member to each other one
        by_node    // they go once to each member from its node's leader, along the node's hardware
    };

    Shape shape;
    std::vector<int> members;
    double bytes = 0;
    double messages = 0;
    std::shared_ptr<const LeaderTraffic> leaders = {}; // of by_node
};

// Ascending.
std::vector<int> slots_taken_by(const GroupTraffic &group, const std::vector<int> &slots_by_rank);

// The traffic that flows at one time.
struct TrafficPhase {
    Traffic pairs;
    std::vector<GroupTraffic> groups = {};
    std::string subject = {};       // what moves most of it: "Alltoall among 16 ranks"
    bool is_mostly_recorded = true; // by pair, and not worked out from collectives' algorithms
};

// Adds what each rank sends and receives in the phase.
void add_bytes_by_rank(const TrafficPhase &phase, std::vector<double> &bytes);

// By rank, whether it has a quarter of the busiest rank's bytes, or more.
std::vector<char> busy_ranks_among(const std::vector<double> &bytes);

struct Workload {
    static Workload of(Recording recording) { return take_from(recording); }

    // The same without a copy: it leaves the recording only the flows from GPUs, and the
    // collectives' blocks that its channels need.
    static Workload take_from(Recording &recording);

    int ranks() const { return phases.front().pairs.ranks; }

    // Whether its pairs are only a sample.
    bool is_estimated() const;

    // With a sample of the pairs, if there are more than `most_flows`.
    Workload sampled(std::size_t most_flows) const;

    // Everything as pairs, for a mapper. A large group's pairs are sampled.
    Traffic flattened() const & { return Workload(*this).flattened(); }
    Traffic flattened() &&;

    std::vector<TrafficPhase> phases; // at least one
};

} // namespace radixrank
