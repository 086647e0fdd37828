// Which candidate a job's next run gets, and what each has gained. These are pure functions of the
// runs so far. docs/learning.md has the rules, and docs/measurements.md how well they do.
#pragma once

#include <optional>
#include <vector>

namespace radixrank {

// Candidates are numbers here, and this one is the launcher's placement.
constexpr int control = 0;

struct Trial {
    int candidate = control;
    int number = 0;                  // among the job's runs; old ones may be missing
    std::optional<double> cost = {}; // seconds for a unit of work; nothing if it has no result
    bool is_running = false;
};

// The oldest first.
using Trials = std::vector<Trial>;

// Shares of a run's time under the launcher's placement. A loss is negative.
struct MeasuredGain {
    // Nothing until the runs show how far they can be trusted.
    static std::optional<MeasuredGain> of(int candidate, const Trials &trials);

    bool is_gain() const { return low > 0; }
    bool is_loss() const { return high < 0; }

    double share = 0;
    double low = 0; // these two hold at 95%, however often one looks
    double high = 0;
};

// A run's time under the candidate over that under the launcher's placement, as it looks so far.
std::optional<double> time_ratio(int candidate, const Trials &trials);

struct Decision {
    // `candidates` are those that are allowed besides the control, the most promising first.
    static Decision after(const Trials &trials, const std::vector<int> &candidates);

    int best = control; // so far
    int next = control; // another if that is due for a test
};

} // namespace radixrank
