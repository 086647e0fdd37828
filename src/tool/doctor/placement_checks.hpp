// What is amiss in where a job's ranks run.
#pragma once

#include "core/topology/inspection.hpp"
#include "tool/doctor/finding.hpp"

namespace radixrank {

// At most one warning of each kind, from the first node that has it. Cores and devices are called
// shared or far only if the node allows better.
std::vector<Finding> placement_warnings(const std::vector<InspectedNode> &nodes);

} // namespace radixrank
