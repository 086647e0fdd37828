// Launches the benchmark's MPI program.
#pragma once

#include "tool/bench/worker_choice.hpp"

namespace radixrank {

// It keeps a reference to the benchmark, whose folder must exist.
class Runner {
public:
    // It chooses the MPI library, which takes a launch.
    explicit Runner(const Benchmark &benchmark)
        : b_(benchmark), scratch_(benchmark.folder), log_(scratch_.path("output.log")),
          worker_(choose_worker(benchmark, log_)) {}

    const std::string &mpi_library() const { return worker_.mpi_library; }

    // A launch that measures nothing, but shows the hierarchy.
    Layout find_layout() const;

    std::vector<Measurement> measure(const std::string &order, int groups) const;

    // What the worker prints with these arguments.
    std::string output(const std::string &order, const Words &arguments) const;

private:
    std::optional<Report> launch(const std::string &order, const Words &arguments) const;

    const Benchmark &b_;
    TemporaryFolder scratch_;
    std::string log_;
    Worker worker_;
};

} // namespace radixrank
