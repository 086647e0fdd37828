// Chooses the MPI library that the benchmark runs on, and proves that it fits the launcher.
#pragma once

#include "tool/bench/benchmark.hpp"

namespace radixrank {

struct Worker {
    Words command;           // to follow the launcher
    std::string mpi_library; // empty for a program that is linked to its own
};

// Launches a job with each likely library until one works, with its output in the file `log`.
// Throws if none does.
Worker choose_worker(const Benchmark &benchmark, const std::string &log);

} // namespace radixrank
