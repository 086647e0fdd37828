// Runs a launch line once, and says whether the library ran and where the ranks were.
#pragma once

#include "tool/doctor/finding.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

// A line that names the library, or inherits it, runs as it is. Any other gets it as under `run`.
std::vector<Finding> examine_launch(const LaunchSetup &setup);

} // namespace radixrank
