// Map files, in the format of Cray's MPICH_RANK_ORDER: entry i is the rank placed in slot i.
#pragma once

#include "core/order/map.hpp"

#include <string_view>

namespace radixrank {

// `path` is for messages. The text must list each of `slots` ranks once.
Map parse_map(std::string_view text, const std::string &path, int slots);

Map read_map_file(const std::string &path, int slots);

std::string map_text(const Map &map);

} // namespace radixrank
