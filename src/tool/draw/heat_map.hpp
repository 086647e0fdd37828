// Traffic between slots, as SVG.
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/order/map.hpp"

namespace radixrank {

// One picture for each map, all on one logarithmic scale. In a large job a cell is many slots.
std::vector<std::string> heat_maps(const Traffic &traffic, const Layout &layout,
                                   const std::vector<Map> &maps);

} // namespace radixrank
