// Measures what a byte and a message cost at each level.
#pragma once

#include "core/advice/costs.hpp"
#include "tool/bench/benchmark.hpp"

namespace radixrank {

// What one launch has measured at one level. Times are in nanoseconds.
struct LevelSample {
    double latency = 0;  // of a tiny message, one way, between two ranks alone
    double alone = 0;    // for each byte of a long message between them
    double together = 0; // for each byte of an Alltoall of large blocks, in all groups at once
    double overhead = 0; // the part of that which an Alltoall of tiny blocks takes too
    double waiting = 0;  // the share of the time in which the ranks had no core
};

using CostsRound = std::vector<LevelSample>; // by level

// The worker's output. Throws unless it holds each level that divides the ranks.
CostsRound read_costs_round(std::string_view output, const std::vector<Level> &levels);

// From the medians of the rounds. Throws, and says why, if a figure has not settled or is absurd.
LevelCosts settled_costs(const std::vector<CostsRound> &rounds, const std::vector<Level> &levels);

struct MeasuredCosts {
    std::vector<Level> levels;
    LevelCosts costs;
    std::string mpi_library; // empty if the worker has its own
};

// Launches until the costs have settled, or throws. Uses the benchmark's launch, time and folder.
MeasuredCosts measure_costs(const Benchmark &benchmark);

} // namespace radixrank
