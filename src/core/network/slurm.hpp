// Slurm's descriptions of a network, as switches, blocks, rings or tori: topology.conf,
// topology.yaml, and what `scontrol show topology` prints.
#pragma once

#include "core/network/network.hpp"

#include <array>

namespace radixrank {

constexpr std::size_t longest_slurm_file = std::size_t{32} << 20;

// A switch, a block or a ring. The lists are in Slurm's notation.
struct SlurmEntry {
    std::string place; // FILE:LINE
    std::string name = {};
    std::string nodes = {};
    std::string switches = {};
    double speed = 1;
};

struct SlurmTorus {
    using Point = std::array<int, 3>;

    // Its nodes fill it with x changing fastest.
    struct Region {
        Point corner;
        Point extents;
        std::string nodes;
    };

    std::string place;
    Point extents = {};
    std::vector<Region> regions = {};
};

struct SlurmTopology {
    std::vector<SlurmEntry> switches;
    std::vector<SlurmEntry> blocks;
    Words block_sizes;
    std::vector<SlurmEntry> rings;
    std::vector<SlurmTorus> tori;
    std::string warning; // these two are as in Network
    std::string other_topologies;

    bool is_empty() const {
        return switches.empty() && blocks.empty() && rings.empty() && tori.empty();
    }
};

// With the files that it includes.
SlurmTopology parse_topology_conf(std::string_view text, const std::string &path);

// The topology called `name`. If that is empty, the cluster's default; if that is flat, the first
// that is not, with a warning.
SlurmTopology parse_topology_yaml(std::string_view text, const std::string &path,
                                  const std::string &name);

// Either format.
Network parse_slurm_topology(std::string_view text, const std::string &path,
                             const std::string &name);

} // namespace radixrank
