// Whether a job's next run is to use the map that was learnt for it. docs/learning.md has the
// rules.
#pragma once

#include "core/learn/signature.hpp"

namespace radixrank {

// The advice for one job on one shape of allocation.
struct LearntMap {
    std::string shape;
    Map map;
    std::string label;
    double saved_share = 0;   // of the time for communication, as predicted
    bool is_needed = false;   // for another reason than that time, such as APART
    Signature signature = {}; // these four are of the run that it was learnt from
    double seconds = 0;
    double mpi_share = 0;
    bool is_from_partial = false;
};

enum class JobState { learning, placed, no_gain, slower, changing };

// As in the files and in `radixrank jobs`.
const std::vector<std::string> &job_state_names();

struct PastRun {
    int number = 1;
    std::string date = {};
    std::string job_id = {};
    std::string shape = {};
    JobState state = JobState::learning; // at its start
    std::string map = {};                // its fingerprint; empty for the launcher's order
    bool is_partial = false;
    int cores = 1;
    double seconds = 0;
    double mpi_share = 0;
    double work = 0;
    Signature signature = {};
};

struct Verdict {
    // `runs` are from the oldest to the newest.
    static Verdict on(const LearntMap &learnt, const std::vector<PastRun> &runs);

    JobState state = JobState::learning;
    // As shares of a run's time in the launcher's order.
    double predicted_gain = 0;
    std::optional<double> measured_gain = {};
};

std::string fingerprint_text(const Map &map);

} // namespace radixrank
