// Runs a launch line with the library, and learns whether that took effect.
#pragma once

#include "core/config/settings.hpp"
#include "core/plan/report.hpp"
#include "tool/launch/process.hpp"

#include <optional>

namespace radixrank {

struct LaunchSetup {
    Launch launch;
    std::string library;
    Variables settings;
    double timeout = 0;
};

// The options' variables, and under them the environment's that are ours.
Variables own_variables(const LaunchSetup &setup);

// Throws if they are invalid.
Settings settings_of(const Variables &own);

struct RunResult {
    Finished finished;
    std::string failure; // empty if the run succeeded and the order took effect
    std::optional<Report> report;
};

// Proves from the report that `order` was applied. `report` must be a path that rank 0 shares.
RunResult run_verified(const LaunchSetup &setup, const std::string &order, const std::string &log,
                       const std::string &report);

// Runs it in the foreground, and returns its exit status or dies of its signal. If it succeeds
// though rank 0 never reached the library, this says so.
int run_with_marker(LaunchSetup setup);

} // namespace radixrank
