#include "core/order/grid.hpp"

#include "core/advice/costs.hpp"
#include "core/mapping/graph.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

double crossing_edges(const Grid &grid, const Layout &layout) {
    Distances distances(layout.depth());
    distances[0] = 1;
    const Map present = Map::random(layout.size(), 1);
    return cost_of(grid, layout, distances,
                   tile_grid(grid, layout, LevelCosts::usual(layout.levels()).per_byte, present));
}

TEST(Grid, GetsTheBestTiles) {
    EXPECT_EQ(crossing_edges({{4, 4}, {0, 0}}, layout_of("4,4")), 8);
    EXPECT_EQ(crossing_edges({{9, 9}, {0, 0}}, layout_of("9,9")), 36);
    EXPECT_EQ(crossing_edges({{8, 8, 8}, {1, 1, 1}}, layout_of("8,2,32")), 6 * 64);
    EXPECT_EQ(crossing_edges({{8, 8}, {1, 0}}, layout_of("2,32")), 8);
    EXPECT_EQ(crossing_edges({{1, 12, 1}, {1, 1, 1}}, layout_of("3,4")), 3);
    EXPECT_LT(crossing_edges({{7, 64}, {0, 0}}, layout_of("7,64")), 50);
}

TEST(Grid, CostsWhatItsGraphCostsOnAnyLayout) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 100; trial++) {
        const Layout layout = random_uneven_layout(random, 200);
        int rows = 1 + static_cast<int>(random() % 12);
        while (layout.size() % rows != 0)
            rows--;
        const Grid grid{{rows, layout.size() / rows}, {0, 0}};
        const Distances distances = LevelCosts::usual(layout.levels()).per_byte;
        const Map present = Map::identity(layout.size());
        const Map map = tile_grid(grid, layout, distances, present);
        const double cost = cost_of(grid, layout, distances, map);
        EXPECT_NEAR(cost, cost_of(grid_traffic(rows, grid.sizes[1]), layout, distances, map), 1e-6);
        EXPECT_LE(cost, cost_of(grid, layout, distances, present));
    }
}

} // namespace
} // namespace radixrank
