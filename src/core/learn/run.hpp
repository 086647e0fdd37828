// One run of a job, as its entry keeps it.
#pragma once

#include "core/base/text.hpp"
#include "core/learn/signature.hpp"

namespace radixrank {

// RADIXRANK_MOVE: what LEARN may change.
enum class Move { none, safe, ranks };
const Words &move_names();

enum class JobState { learning, placed, no_gain, slower, changing, tied, failed, watching };

// As in the files and in `radixrank jobs`.
const Words &job_state_names();

// How far a run got.
struct Ending {
    bool is_going = false;
    bool has_finalized = false;
    bool has_exited = false; // rank 0, with status 0
    std::string error = {};  // "rank 3 called MPI_Abort with code 1"
    double lifetime = 0;     // in seconds, up to its last sign of life
};

struct PastRun {
    // False if it ended before its first partial recording.
    bool is_recorded() const { return seconds > 0; }

    int number = 1;
    std::string date = {};
    std::string job_id = {};
    std::string shape = {};
    Move move = Move::safe;
    JobState state = JobState::learning; // at its start
    std::string map = {};                // its fingerprint; empty for the launcher's order
    bool is_partial = false;
    int cores = 1;
    double seconds = 0;
    double mpi_share = 0;
    double work = 0;
    Signature signature = {};
    std::optional<Words> ties = {}; // as in RecordedJob
    std::string process = {};       // rank 0's, as in liveness.hpp
    Ending ending = {};
};

} // namespace radixrank
