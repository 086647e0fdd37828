// Carries out a comparison: starts its runs, judges each, and saves after each.
#pragma once

#include "core/recording/recording.hpp"
#include "tool/compare/output_match.hpp"
#include "tool/compare/results.hpp"
#include "tool/launch/verified_run.hpp"

#include <memory>

namespace radixrank {

struct Comparison {
    bool tries_selections() const { return searches_selections || !selections.empty(); }

    LaunchSetup setup;
    bool goes_via_launcher = false;
    Configuration baseline = Configuration::of("none");
    std::vector<TriedSettings> tried;
    Words selections; // for SELECT
    bool searches_selections = false;
    std::vector<Configuration> orders; // empty for the distinct orders of the job's hierarchy
    std::string profile;               // or else for the best that this recording predicts
    std::shared_ptr<const Recording> recording;
    int most_orders = 24;
    std::optional<int> group_size;
    int repeats = 5;
    int warm_ups = 1;
    double budget = 0;                 // seconds; 0 for none
    std::optional<OutputMatch> metric; // none for wall time
    std::string metric_file;           // empty for the run's output
    bool higher_is_better = false;
    std::optional<OutputMatch> check;
    std::string check_file;
    std::string prepare; // a shell command to run before each run
    double tolerance = 1e-9;
    std::string folder;
    bool fresh = false;
    bool quiet = false;
};

// Resumes an unfinished comparison of the same launch line and setup. Throws if the baseline or
// the prepare command fails.
Results run_comparison(const Comparison &comparison);

} // namespace radixrank
