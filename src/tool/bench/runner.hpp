// Launches the benchmark's MPI program.
#pragma once

#include "tool/bench/benchmark.hpp"

namespace radixrank {

// It keeps a reference to the benchmark, whose folder must exist.
class Runner {
public:
    explicit Runner(const Benchmark &benchmark)
        : b_(benchmark), scratch_(benchmark.folder), log_(scratch_.path("output.log")) {}

    // A launch that measures nothing, but shows the hierarchy.
    Layout find_layout() const;

    std::vector<Measurement> measure(const std::string &order, int groups) const;

private:
    std::optional<Report> launch(const std::string &order, const Words &arguments) const;

    const Benchmark &b_;
    TemporaryFolder scratch_;
    std::string log_;
};

} // namespace radixrank
