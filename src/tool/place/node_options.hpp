// What makes a launcher put each rank on a given node.
#pragma once

#include "tool/place/survey.hpp"

namespace radixrank {

// Changes the line and its variables, and writes `host_file`. `hosts` are by rank. Returns a
// warning or nothing. Throws if the launcher cannot do it.
std::string place_on_nodes(const Survey &survey, const Words &hosts, const std::string &host_file,
                           LaunchLine &line, Variables &environment);

} // namespace radixrank
