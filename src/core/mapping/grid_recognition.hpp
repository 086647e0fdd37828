// Tells whether traffic is that of a grid, and in what tiles a map places a grid.
#pragma once

#include "core/matrix/traffic.hpp"
#include "core/order/map.hpp"

#include <optional>

namespace radixrank {

// Extents, slowest first, with no 1s, if at least 80% of the bytes go between neighbours (faces,
// edges or corners, periodic or not) of a grid of two or more axes over all ranks in row order.
// What a rank sends to itself does not count. The flows need not be merged.
std::optional<std::vector<int>> recognise_grid(const Traffic &traffic);

// The extents of the box that each member of `level` holds under `map`, if they are all boxes of
// one shape. A box may wrap round an edge. The result has an entry for each axis, 1s too.
// `extents` must multiply to the size of the map.
std::optional<std::vector<int>> tile_shape(const std::vector<int> &extents, const Layout &layout,
                                           int level, const Map &map);

} // namespace radixrank
