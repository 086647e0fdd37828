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

// The map of ORDER=grid:..., for extents that multiply to the layout's size. The grid is taken to
// be non-periodic, with equal traffic on all axes. Rank 0 stays in slot 0.
Map grid_map(const std::vector<int> &extents, const Layout &layout);

} // namespace radixrank
