// One job of RADIXRANK_LEARN's folder, as `jobs` and `advise` tell of it.
#pragma once

#include "core/learn/known_program.hpp"
#include "tool/usage/usage.hpp"

namespace radixrank {

struct JobSummary {
    // It asks for the `prospect` if the job has had no advice.
    static JobSummary of(KnownProgram &program, KnownProgram::Job &job,
                         const std::function<std::optional<Prospect>()> &prospect);

    // As staff see it, with no arguments and no entry.
    static JobSummary of_other_user(const WatchedJob &job);

    // Of runs that have no entry, since none has been recorded.
    static JobSummary of_unrecorded(const Runs &runs);

    // "12 (8 to 15)", in percent, or "not yet known"; empty if there is nothing to measure.
    std::string measured_cell() const;

    // A sentence on what the runs have shown; empty if there is nothing to measure.
    std::string measurement() const;

    std::string path = {}; // of its entry, or empty
    Entry::Description description = {};
    std::string user = {}; // if it is another's
    int runs = 0;
    std::optional<PastRun> last_run = {};
    std::optional<double> mpi_share = {}; // of the last that was recorded
    Outlook outlook = {};
    bool is_tested = false;        // a run has been changed, or the next will be
    double core_hours = 0;         // that its runs have used
    double core_hours_to_save = 0; // in as many runs again
    double core_hours_forgone = 0; // the same, for a map that is held back
};

// "12.0 (8.1 to 15.9)", in percent.
std::string gain_cell(const MeasuredGain &gain);

// "the map saves 12.0% of a run (8.1 to 15.9%)."
std::string gain_text(Treatment treatment, const MeasuredGain &gain);

// Adds the fields measured_gain, measured_gain_interval and measured_for, which may be null.
Json with_measurement(Json object, const Outlook &outlook);

// The reason, the gain forgone and the cure; empty unless a change that may gain is held back.
std::string why_not_placed(const Outlook &outlook);

} // namespace radixrank
