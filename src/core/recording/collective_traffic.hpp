// The traffic that a collective's usual algorithm makes.
#pragma once

#include "core/recording/workload.hpp"

namespace radixrank {

// Adds that of all calls in `use` to the phase, unmerged, and returns its bytes. `mpi` is as in
// RecordedJob. A collective whose blocks are recorded by pair adds nothing.
double add_collective_traffic(const Communicator &communicator, const CollectiveUse &use,
                              const std::string &mpi, TrafficPhase &phase);

} // namespace radixrank
