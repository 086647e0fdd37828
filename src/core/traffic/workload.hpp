// A recording as traffic between ranks, with each collective as its usual algorithm makes it.
#pragma once

#include "core/traffic/recording.hpp"

namespace radixrank {

// Traffic inside a communicator that is not spelt out pair by pair.
struct GroupTraffic {
    enum class Shape {
        all_pairs, // the amounts go from each member to each other one
        spanning   // they go once to each member, along a tree that follows the hardware
    };

    Shape shape;
    std::vector<int> members;
    double bytes = 0;
    double messages = 0;
};

struct Workload {
    static Workload of(Recording recording) { return take_from(recording); }

    // The same without a copy: it leaves the recording no flows but those from GPUs.
    static Workload take_from(Recording &recording);

    // Everything as pairs, for a mapper. A large group's pairs are sampled.
    Traffic flattened() const & { return Workload(*this).flattened(); }
    Traffic flattened() &&;

    Traffic pairs;
    std::vector<GroupTraffic> groups = {};
};

} // namespace radixrank
