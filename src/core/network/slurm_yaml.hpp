// Slurm's topology.yaml.
#pragma once

#include "core/network/slurm_topology.hpp"

namespace radixrank {

// The topology called `name`. If that is empty, the cluster's default; if that is flat, the first
// that is not, with a warning.
SlurmTopology parse_topology_yaml(std::string_view text, const std::string &path,
                                  const std::string &name);

} // namespace radixrank
