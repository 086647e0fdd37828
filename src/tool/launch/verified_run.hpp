// Runs a launch line under an order, and proves from the report that the order took effect.
#pragma once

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

struct RunResult {
    Finished finished;
    std::string failure; // empty if the run succeeded and the order took effect
    std::optional<Report> report;
};

// `report` must be a path that rank 0 shares.
RunResult run_verified(const LaunchSetup &setup, const std::string &order, const std::string &log,
                       const std::string &report);

} // namespace radixrank
