// Ranks the ways to place a recorded program.
#pragma once

#include "core/advice/model.hpp"
#include "core/mapping/mapper.hpp"
#include "core/mapping/target.hpp"

namespace radixrank {

struct Candidate {
    // From the simplest to use.
    enum class Kind { launcher, order, tiling, map };

    Map map() const;

    // "1-0-2", "3-0-2-1 of node_0:2,node:2,core_2:2,core:2", "default" or "graph map".
    std::string label() const;

    Kind kind = Kind::launcher;
    std::vector<Level> levels;       // with a tiling's invented ones
    std::optional<Order> order = {}; // of an order or a tiling
    std::function<Map()> make;       // thousands of maps would not fit in memory
    Prediction prediction;
};

struct AdviceOptions {
    LevelCosts costs;
    std::optional<Effort> effort = {}; // of the mapper; unset, it goes by the job's size
    bool orders_only = false;          // leave the mapper out
};

struct Advice {
    const Candidate &best() const { return candidates.front(); }
    const Candidate &launcher() const;

    // The one to use, and then the others by predicted time.
    std::vector<Candidate> candidates;
    bool sampled = false; // there were too many orders to try all
};

// The best sends no more between nodes than the launcher's map, and a simpler candidate wins if it
// is within 1%. The result refers to `target`.
Advice advise(const Recording &recording, const MappingTarget &target,
              const AdviceOptions &options);

// The last steps for any map, which keep each node's ranks together: cores by the host traffic if
// some is the GPUs', and nodes by the routes if they are known.
Map refined(const Map &map, const Traffic &traffic, const Traffic &gpu_traffic,
            const MappingTarget &target, const LevelCosts &costs, const MapperOptions &options);

} // namespace radixrank
