// RADIXRANK_COLLECTIVES: decides for each call whether ours or MPI's own runs.
#pragma once

#include "core/config/features.hpp"

namespace radixrank {

void hook_collectives(const Features &features);

} // namespace radixrank
