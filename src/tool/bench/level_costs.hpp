// Measures what a byte and a message cost at each level.
#pragma once

#include "core/advice/costs.hpp"
#include "tool/bench/benchmark.hpp"

namespace radixrank {

struct MeasuredCosts {
    std::vector<Level> levels;
    LevelCosts costs;
    std::string mpi_library; // empty if the worker has its own
};

// Uses the benchmark's launch, time and folder.
MeasuredCosts measure_costs(Benchmark benchmark);

} // namespace radixrank
