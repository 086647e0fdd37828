// What stands between a program and its order.
#pragma once

#include "tool/doctor/finding.hpp"
#include "tool/doctor/installation.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

Finding examine_hardware();

// The settings of this process's environment and its config file.
std::vector<Finding> examine_settings();

// Without running it. Throws if there is no such file.
Finding examine_program(const std::string &name, const Installation &installation);

// Runs the launch line once, in the launcher's order.
Finding examine_launch(const LaunchSetup &setup);

} // namespace radixrank
