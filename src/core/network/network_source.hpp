// From a value of NETWORK to the reader of its format.
#pragma once

#include "core/network/network.hpp"

namespace radixrank {

// `source` is a file of Slurm's, the output of ibnetdiscover, or a pattern. A pattern's network
// holds those of `hosts` that match it.
Network read_network(const std::string &source, const Words &hosts = {});

} // namespace radixrank
