// Places a Cartesian grid on a hierarchy in nested tiles.
#pragma once

#include "core/order/map.hpp"

namespace radixrank {

// Its cells are numbered as MPI numbers them, with the last dimension changing fastest.
struct Grid {
    std::vector<int> sizes;
    std::vector<int> periodic;
};

// The sum of the distances between neighbouring cells.
double cost_of(const Grid &grid, const Layout &layout, const Distances &distances, const Map &map);

// The layout has a slot for each cell. The result is `present` unless it is cheaper than that.
Map tile_grid(const Grid &grid, const Layout &layout, const Distances &distances,
              const Map &present);

} // namespace radixrank
