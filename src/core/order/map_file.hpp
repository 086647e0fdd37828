// Map files, in the format of Cray's MPICH_RANK_ORDER: entry i is the rank placed in slot i.
#pragma once

#include "core/order/placement.hpp"

#include <string_view>

namespace radixrank {

// `path` is for messages. The text must list each of `slots` ranks once.
Map parse_map(std::string_view text, const std::string &path, int slots);

Map read_map_file(const std::string &path, int slots);

// Map files list the nodes as the launcher does, whatever their switches, so that a file means the
// same where the network is unknown. These convert between that order and the slots of `launch`.
Map from_file_order(const Placement &launch, const Map &in_file);
Map to_file_order(const Placement &launch, const Map &map);

// The launch as it is where the switches are not known: the nodes are in the launcher's order.
Placement without_switches(const Placement &launch);

// The file that gives `map` under that launch.
std::string map_file_text(const Placement &launch, const Map &map);

} // namespace radixrank
