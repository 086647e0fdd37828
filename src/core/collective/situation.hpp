// What decides whether our collectives suit a communicator.
#pragma once

#include "core/order/placement.hpp"

namespace radixrank {

struct Situation {
    static Situation of(const Placement &placement, bool large_allgather_is_ring);

    int size = 0;
    int nodes = 0;
    bool layered = false; // more than one level divides it
    bool packed = false;  // the ranks of each node, and of each switch, are consecutive
    bool cyclic = false;  // the ranks go round the nodes, and their number is a power of two
    bool large_allgather_is_ring = false; // in the MPI at hand
};

} // namespace radixrank
