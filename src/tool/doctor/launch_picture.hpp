// A launch drawn in text: a row for each NUMA domain, and a character for each core.
#pragma once

#include "core/topology/inspection.hpp"

namespace radixrank {

// Nodes that look alike are drawn once, and only the first few kinds.
std::string launch_picture(const std::vector<InspectedNode> &nodes);

} // namespace radixrank
