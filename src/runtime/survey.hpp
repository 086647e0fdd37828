// Locates a node's processes in its hardware, with one hwloc discovery per node.
#pragma once

#include "core/topology/location.hpp"
#include "runtime/exchange.hpp"

namespace radixrank {

struct Survey {
    // Collective over `world`. Processes that pass the same `node` are surveyed by the first of
    // them; each gets its own result.
    static Survey take(const Exchange &world, int node, const std::string &cores);

    static Survey from_record(const std::string &record);
    std::string record() const;

    Location location;
    std::string error; // set on the surveying process only
};

} // namespace radixrank
