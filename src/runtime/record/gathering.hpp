// Puts the ranks' counts together on rank 0.
#pragma once

#include "core/recording/recording.hpp"
#include "runtime/mpi/exchange.hpp"

#include <cmath>

namespace radixrank {

// What a rank knows of itself besides its traffic.
struct OwnUsage {
    int rank;       // in the program's world
    double seconds; // for which it was recorded
    double seconds_without_a_core;
    double peak_memory;
    double file_bytes;
    std::uint64_t local_files_read; // as in file_watch.hpp
};

struct GatheredRecording {
    Recording recording;
    double seconds = 0; // these two are means over the ranks
    double mpi_seconds = 0;
    double least_mpi_seconds = HUGE_VAL;
    double mpi_io_bytes = 0;
    bool has_overflowed = false; // some rank had more communicators than it keeps
    bool is_sampled = false;
    std::string tie;                 // the lowest rank's that has one
    bool local_reads_differ = false; // among the ranks but 0
};

// Collective. The result is on rank 0, which takes the parts one by one, so that no buffer holds
// them all. Too many pairs of ranks are sampled before they are sent. `tie` may be empty.
GatheredRecording gather_recording(const Exchange &everyone, const OwnUsage &usage,
                                   const std::string &tie);

// The same in two steps and without MPI: this rank's counts so far, and the sum of all ranks'.
std::string counts_so_far(int ranks, const OwnUsage &usage, const std::string &tie);
GatheredRecording sum_of_counts(const std::vector<std::string> &parts);

} // namespace radixrank
