// An A/B test as data: which run comes next, and what the runs so far show. It starts nothing, and
// decides from its runs alone, so that a comparison can be resumed from its file.
#pragma once

#include "tool/compare/statistics.hpp"

#include <string>

namespace radixrank {

// A control is a run of the baseline after a last run that failed, to see whether it fails too.
enum class Phase { warm_up, search, confirm, control };

struct Task {
    Phase phase = Phase::warm_up;
    int round = 0;
    int candidate = 0; // 0 is the baseline
};

struct Run {
    Task task;
    double seconds = 0;       // wall time
    double value = 0;         // what is compared
    std::string check = {};   // the result that all runs must share
    std::string failure = {}; // empty if the run counts
    std::string log = {};     // where a failed run's output was kept
};

enum class Outcome { faster, no_difference, slower, inconclusive };

struct Conclusion {
    Outcome outcome = Outcome::inconclusive;
    int best = 0;                 // among the other candidates; 0 if none was measured
    std::optional<Ratio> speedup; // from the fresh runs, if there were any
    bool fresh = false;
};

struct Experiment {
    // With `runs_left`, the search is cut short so that the winner can still be measured afresh.
    std::optional<Task> next(std::optional<int> runs_left = {}) const;

    // A failure is the order's own only if a later run of the same sitting succeeded. This removes
    // the others, so that they are tried again, and any confirmation that went on without those
    // orders. Returns how many failures there were.
    int forget_unproven_failures();

    // The most runs that may still come, warm-up aside.
    int runs_to_come() const;

    Conclusion conclusion() const;

    // In the search. Speed-ups are against the baseline, with a 95% interval.
    Sample values(int candidate) const;
    std::optional<Ratio> speedup(int candidate) const;
    std::string failure(int candidate) const;
    std::vector<int> dropped() const;

    std::vector<std::string> orders; // the baseline first
    int repeats = 5;
    bool higher_is_better = false;
    std::vector<Run> runs;
};

} // namespace radixrank
