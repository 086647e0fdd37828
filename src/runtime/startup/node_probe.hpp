// Locates a node's processes in its hardware, with one hwloc discovery per node. Under
// RADIXRANK_SELECT it first moves them to the cores selected.
#pragma once

#include "core/plan/learnt_plan.hpp"
#include "core/topology/binding_faults.hpp"
#include "runtime/mpi/exchange.hpp"

namespace radixrank {

struct Selection {
    std::string order;  // empty to leave the bindings alone
    std::string source; // for messages
    int cores_per_rank = 1;
    bool gpus = false; // look for them too
    bool judges_bindings = false;
    bool seeks_room = false; // for LEARN to pin the processes

    static Selection deserialize(const std::string &bytes);
    std::string serialize() const;
};

struct NodeProbe {
    // Collective over `world`. Processes that pass the same `node` are probed by the first of
    // them; each gets its own result.
    static NodeProbe take(const Exchange &world, int node, const std::string &cores,
                          const Selection &selection);

    static NodeProbe deserialize(const std::string &bytes);
    std::string serialize() const;

    Location location;
    std::string cores;
    std::string error;
    int exit_status = 0; // of the error
    std::string warning; // that the selection is going to be undone
    RoomOfProcess room = {};
    std::vector<Gpu> gpus = {}; // these two from a node's first process
    FaultyRanks faults = {};

private:
    static NodeProbe take_among(const Exchange &neighbours, const std::string &cores,
                                const Selection &selection);
};

} // namespace radixrank
