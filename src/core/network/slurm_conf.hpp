// Slurm's topology.conf, and what `scontrol show topology` prints.
#pragma once

#include "core/network/slurm_topology.hpp"

namespace radixrank {

// With the files that it includes.
SlurmTopology parse_topology_conf(std::string_view text, const std::string &path);

} // namespace radixrank
