// What stands between a program and its order.
#pragma once

#include "tool/doctor/finding.hpp"
#include "tool/doctor/installation.hpp"

namespace radixrank {

constexpr const char *way_without_preload =
    "No preload can reach it: place it with `radixrank run --via launcher`, or `radixrank export`.";

Finding examine_hardware();

// The settings of this process's environment and its config file.
std::vector<Finding> examine_settings();

// Without running it. Throws if there is no such file.
Finding examine_program(const std::string &name, const Installation &installation);

} // namespace radixrank
