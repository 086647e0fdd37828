// Whether a job's next run is to use the map that was learnt for it. docs/learning.md has the
// rules.
#pragma once

#include "core/advice/run_model.hpp"
#include "core/learn/run.hpp"

namespace radixrank {

// Of the run, for a map to be used.
constexpr double least_predicted_gain = 0.01;

// The advice for one job on one shape of allocation.
struct LearntMap {
    std::string shape;
    Map map;
    std::string label;
    Saving saving = {};
    bool is_needed = false;   // for another reason than that, such as APART
    Signature signature = {}; // these three are of the run that it was learnt from
    double seconds = 0;
    bool is_from_partial = false;
};

struct Verdict {
    // `runs` are from the oldest to the newest. `ties` are those that the next run starts with.
    static Verdict on(const LearntMap &learnt, const std::vector<PastRun> &runs, Move move,
                      const Words &ties = {});

    JobState state = JobState::learning;
    // As shares of a run's time in the launcher's order.
    Saving predicted_gain = {};
    std::optional<double> measured_gain = {};
    // Why a map that gains is not used: "rank 1 called MPI_Comm_split_type"; or empty.
    std::string reason = {};
};

// A sentence on how to have the map all the same; empty for a state that needs none.
std::string cure_for(JobState state);

std::string fingerprint_text(const Map &map);

} // namespace radixrank
