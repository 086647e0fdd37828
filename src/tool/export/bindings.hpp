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

// "0-3,8", in hwloc's logical numbers. Throws if Open MPI would cut it short.
std::string rankfile_cores(const SlotCores &cores_of_slot);

// "user:0+1,2+3"
std::string hydra_binding(const std::vector<SlotCores> &slot_cores);

} // namespace radixrank
