// Honours reorder = true in the calls that make process topologies.
#pragma once

#include "core/config/features.hpp"

namespace radixrank {

void hook_topologies(const Features &features);

} // namespace radixrank
