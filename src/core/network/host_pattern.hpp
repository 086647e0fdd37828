// A network that a regular expression takes from the hosts' names, as in pattern:^(x[0-9]+)c.
#pragma once

#include "core/network/network.hpp"

namespace radixrank {

// Whether a value of NETWORK is such a pattern, and not a path.
bool is_host_pattern(std::string_view source);

// Each pair of parentheses gives a tier of switches, outermost first; without any, the whole match
// gives one. Hosts that do not match are left out. Throws if the pattern is faulty.
Network network_from_pattern(const std::string &source, const Words &hosts);

} // namespace radixrank
