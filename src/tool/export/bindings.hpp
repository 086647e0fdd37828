// One node's cores, rank by rank, in each launcher's notation.
#pragma once

#include "core/topology/node_slots.hpp"

namespace radixrank {

// "0,1,64,65": every core, by OS number.
std::string core_list(const std::vector<SlotCores> &slot_cores);

// "map_cpu:0,64". Throws if a rank has several cores.
std::string map_cpu(const std::vector<SlotCores> &slot_cores);

// "0x3,0xc"
std::string mask_list(const std::vector<SlotCores> &slot_cores);

// "user:0+1,2+3"
std::string hydra_binding(const std::vector<SlotCores> &slot_cores);

} // namespace radixrank
