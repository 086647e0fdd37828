// A network as Slurm describes it, in any of its formats: switches, blocks, rings or tori.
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
    std::string warning;          // about how the file was read
    std::string other_topologies; // a sentence on those of the file that were passed over

    bool is_empty() const {
        return switches.empty() && blocks.empty() && rings.empty() && tori.empty();
    }
};

// `path` is for messages.
Network network_of(const SlurmTopology &topology, const std::string &path);

} // namespace radixrank
