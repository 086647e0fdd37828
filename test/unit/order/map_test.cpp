#include "core/order/map.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Map, ReproducesThePublishedFigure) {
    const std::pair<Ints, const char *> figure[] = {
        {{0, 1, 2}, "0,4,8,12,2,6,10,14,1,5,9,13,3,7,11,15"},
        {{0, 2, 1}, "0,2,4,6,8,10,12,14,1,3,5,7,9,11,13,15"},
        {{1, 0, 2}, "0,4,8,12,1,5,9,13,2,6,10,14,3,7,11,15"},
        {{1, 2, 0}, "0,2,4,6,1,3,5,7,8,10,12,14,9,11,13,15"},
        {{2, 0, 1}, "0,1,2,3,8,9,10,11,4,5,6,7,12,13,14,15"},
        {{2, 1, 0}, "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"}};
    for (const auto &[order, ranks] : figure)
        EXPECT_EQ(join(Map(layout_of("2,2,4"), Order(order)).ranks_by_slot(), ","), ranks);
}

TEST(Map, EqualsTheFormulaOnRegularLayouts) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; trial++) {
        const Layout layout = random_layout(random);
        const Order order = random_order(layout.depth(), random);
        Ints expected(layout.size());
        int weight = 1;
        for (const int level : order.levels()) {
            for (int slot = 0; slot < layout.size(); slot++)
                expected[slot] += weight * layout.digits(level)[slot];
            weight *= layout.levels()[level].count;
        }
        ASSERT_EQ(Map(layout, order).ranks_by_slot(), expected);
    }
}

TEST(Map, AHugeLevelThatIsBarelyUsedCostsNothing) {
    const Layout layout(Hierarchy::parse("*,2000000000").fitted_to(3), 3);
    EXPECT_EQ(Map(layout, Order::spread(2)), Map::identity(3));
}

TEST(Map, TheInverseIsNotTheMap) {
    EXPECT_EQ(Map({0, 2, 3, 1}).slots_by_rank(), (Ints{0, 3, 1, 2}));
    EXPECT_REFUSED(Map({0, 2, 2}), "rank 2");
}

TEST(Map, RandomMapsKeepRankZeroAndNeverChange) {
    EXPECT_EQ(Map::random(6, 7).ranks_by_slot(), (Ints{0, 2, 4, 5, 3, 1}));
    for (int seed = 0; seed < 50; seed++) {
        EXPECT_EQ(Map::random(1 + seed, seed).ranks_by_slot()[0], 0);
        EXPECT_FALSE(Map::random(30, seed) == Map::random(30, seed + 1));
    }
}

} // namespace
} // namespace radixrank
