// The micro-benchmark of Swartvagher et al. (2023, section 4.1): collectives in groups of
// consecutive ranks, in the first group alone and in all at once.
#pragma once

#include "tool/draw/charts.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

struct Benchmark {
    LaunchSetup setup;           // its command is the launcher, without a program
    std::string worker;          // radixrank-bench, which loads an MPI
    bool worker_has_mpi = false; // or else a program that is linked to one
    std::string mpi_library;     // empty to search for it
    Words built_with;            // the MPI libraries that configure saw
    Words orders;                // empty for one of each kind
    int most_orders = 8;
    int group_size = 0;
    Words collectives;
    std::vector<std::int64_t> sizes;
    double seconds = 0.5;
    // Set where nothing can be preloaded: the worker then renumbers launcher ranks itself.
    std::optional<Layout> layout;
    std::string folder;
};

struct Measurement {
    std::string order;
    std::string collective;
    bool all_groups = false;
    std::int64_t bytes = 0;
    ValueRange bandwidth; // MB/s: the mean over the groups, and the first and last deciles
};

struct BenchmarkResults {
    static constexpr int version = 1;

    std::string table() const;
    std::string csv() const;
    std::string json() const;
    std::string chart() const;

    std::string hierarchy;
    std::string mpi_library; // empty if the worker has its own
    int group_size = 0;
    std::vector<Measurement> measurements = {};
};

// The worker's output under one order. Throws unless it holds all that was asked for.
std::vector<Measurement> read_measurements(std::string_view output, const Benchmark &benchmark,
                                           const std::string &order, int groups);

// Writes bench.csv, bench.json and bench.svg in the folder after each order.
BenchmarkResults run_benchmark(const Benchmark &benchmark);

} // namespace radixrank
