// What stands between a program and its order.
#pragma once

#include "tool/doctor/finding.hpp"
#include "tool/launch/verified_run.hpp"

namespace radixrank {

// The MPI that a libradixrank.so was built for: "mpich", "openmpi", or "" if it is no such library.
std::string family_of_build(const std::string &library);

Finding examine_build(const std::string &library);
Finding examine_hardware();

// The settings of this process's environment and its config file.
std::vector<Finding> examine_settings();

// Without running it. Throws if there is no such file.
Finding examine_program(const std::string &name, const std::string &library);

// Runs the launch line once, in the launcher's order.
Finding examine_launch(const LaunchSetup &setup);

} // namespace radixrank
