// When our collectives run in place of MPI's.
#pragma once

#include "core/config/features.hpp"
#include "core/order/placement.hpp"

namespace radixrank {

enum class Collective { bcast, reduce, allreduce, allgather };

// Of a communicator.
struct Situation {
    static Situation of(const Placement &placement, bool large_allgather_is_ring);

    int size = 0;
    int nodes = 0;
    bool layered = false; // more than one level divides it
    bool packed = false;  // the ranks of each node, and of each switch, are consecutive
    bool cyclic = false;  // the ranks go round the nodes, and their number is a power of two
    bool large_allgather_is_ring = false;
};

// `bytes` is what one rank gives. This is the part of runs_ours that needs no look at the
// placement.
bool is_large_enough(Collective collective, std::int64_t bytes, int size, const Features &features);

bool runs_ours(Collective collective, std::int64_t bytes, const Situation &situation,
               const Features &features);

} // namespace radixrank
