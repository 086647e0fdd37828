// Slurm's descriptions of a network: topology.conf and topology.yaml, as switches or as blocks.
#pragma once

#include "core/network/network.hpp"

#include <string_view>

namespace radixrank {

// A switch or a block, in Slurm's host-list notation.
struct SlurmEntry {
    int line = 0;
    std::string name = {};
    std::string nodes = {};
    std::string switches = {};
    double speed = 1;
};

struct SlurmTopology {
    std::vector<SlurmEntry> switches;
    std::vector<SlurmEntry> blocks;
    std::vector<std::string> block_sizes;
};

// Of several topologies, the cluster's default; if that is flat, the first that is not.
SlurmTopology parse_topology_yaml(std::string_view text, const std::string &path);

// Either format. `path` is for messages.
Network parse_slurm_topology(std::string_view text, const std::string &path);

} // namespace radixrank
