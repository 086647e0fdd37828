#include "core/order/grid.hpp"

#include "core/advice/costs.hpp"
#include "core/mapping/graph.hpp"
#include "core/mapping/grid_recognition.hpp"
#include "core/order/order_spec.hpp"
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

// The pairs of neighbours that part at `level` or further out.
double pairs_parted(const Ints &extents, const Layout &layout, int level, const Map &map) {
    Distances distances(layout.depth());
    std::fill_n(distances.begin(), level + 1, 1);
    return cost_of(Grid{extents, Ints(extents.size())}, layout, distances, map);
}

Layout without_slots(const Layout &whole, bool (*is_missing)(int slot)) {
    Ints slots = sequence(whole.size());
    slots.erase(std::remove_if(slots.begin(), slots.end(), is_missing), slots.end());
    return whole.restricted_to(slots);
}

TEST(GridOrder, TheLastAxisChangesFastest) {
    EXPECT_EQ(map_of(OrderSpec::parse("grid:2x6"), layout_of("3,4")).ranks_by_slot(),
              (Ints{0, 1, 6, 7, 2, 3, 8, 9, 4, 5, 10, 11}));
    EXPECT_EQ(map_of(OrderSpec::parse("grid:6x2"), layout_of("3,4")), Map::identity(12));
}

TEST(GridOrder, TilesEveryLevel) {
    const Ints extents = {16, 16, 16};
    const Layout layout = layout_of("switch:8,node:8,socket:8,core:8");
    const Map map = grid_map(extents, layout);
    for (int level = 0; level < 3; level++)
        EXPECT_EQ(tile_shape(extents, layout, level, map), Ints(3, 8 >> level));
}

TEST(GridOrder, EqualNodesGetBoxesUnderUnevenSwitches) {
    const Layout layout = without_slots(layout_of("switch:2,node:5,socket:4,core:9"),
                                        [](int slot) { return slot >= 9 * 36; });
    const Map map = grid_map({18, 18}, layout);
    EXPECT_EQ(tile_shape({18, 18}, layout, 1, map), (Ints{6, 6}));
    EXPECT_EQ(tile_shape({18, 18}, layout, 2, map), (Ints{3, 3}));
    EXPECT_EQ(pairs_parted({18, 18}, layout, 0, map), 24);
}

TEST(GridOrder, EqualNodesGetBoxesWithUnevenSockets) {
    const Layout layout =
        without_slots(layout_of("9,2,5"), [](int slot) { return slot % 10 == 9; });
    EXPECT_EQ(tile_shape({9, 9}, layout, 0, grid_map({9, 9}, layout)), (Ints{3, 3}));
}

TEST(GridOrder, APartFilledNodeStillGetsTiles) {
    const Layout layout = without_slots(layout_of("8,128"), [](int slot) { return slot >= 1000; });
    const Ints extents = {10, 10, 10};
    EXPECT_LT(pairs_parted(extents, layout, 0, grid_map(extents, layout)), 360); // 300 in cubes
}

TEST(GridOrder, OnAnyLayoutRankZeroStaysAndAxesOfOneChangeNothing) {
    std::mt19937 random(12);
    for (int trial = 0; trial < 300; trial++) {
        const Layout layout = random_uneven_layout(random, 400);
        Ints extents = balanced_factors(layout.size(), 1 + trial % 4);
        std::shuffle(extents.begin(), extents.end(), random);
        const Map map = grid_map(extents, layout);
        EXPECT_EQ(map.ranks_by_slot()[0], 0);
        EXPECT_EQ(map_of(OrderSpec::parse("grid:1x" + join(extents, "x")), layout), map);
    }
}

} // namespace
} // namespace radixrank
