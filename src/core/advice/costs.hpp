// What it costs to send across each level, and what the hardware that ranks share can carry.
#pragma once

#include "core/mapping/graph.hpp"

#include <cmath>

namespace radixrank {

// The level whose members each have their own memory: NUMA domains, sockets or nodes. It is -1 for
// one node with neither.
int memory_level(const std::vector<Level> &levels);

// Whether each member of the level has a link of its own. A core has none.
bool has_links(const std::vector<Level> &levels, int level);

// Bytes a second.
struct Capacities {
    // Of a typical cluster.
    static Capacities usual(const std::vector<Level> &levels);

    // Those that give each rank these costs of a byte, while all ranks send across the level.
    static Capacities giving(const Distances &per_byte, const std::vector<Level> &levels);

    std::vector<double> links; // by level: of one member's link, in each direction
    double memory = 0;         // of one member of memory_level
    double rank = HUGE_VAL;    // what one rank can send to other nodes, or receive from them
};

struct LevelCosts {
    static constexpr int version = 2;

    static LevelCosts usual(const std::vector<Level> &levels);

    // "100,50,10,1": a byte's cost at each level, outermost first. Messages cost nothing.
    static LevelCosts parse(std::string_view text, const std::vector<Level> &levels);

    // A file of `radixrank bench --costs`. Levels that it lacks keep their usual costs. A level
    // that is neither one of `levels` nor any kind of hardware is an error.
    static LevelCosts read(const std::string &path, const std::vector<Level> &levels);
    std::string json(const std::vector<Level> &levels) const;

    // Noise in a measurement must not make it look good to send further.
    void make_outer_levels_dearer();

    // How many bytes cost as much as one message, where bytes cost most.
    double message_bytes() const;

    // Nanoseconds, by level.
    Distances per_byte;    // for a rank that sends while all others do
    Distances per_message; // the latency of one small message, one way

    Capacities capacities = {};

    // A rank's messages overlap, so that each costs it only a part of the latency.
    double messages_in_flight = 1;

    // A file gave the costs of each level that parts the nodes. On one node, it gave those of some
    // level that parts the ranks.
    bool is_measured = false;
};

} // namespace radixrank
