#include "core/order/catalogue.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Metrics, ReproduceThePapersLegends) {
    const std::tuple<Ints, int, std::vector<double>> legends[] = {
        {{0, 1, 2, 3}, 60, {0, 0, 0, 100}},
        {{2, 1, 0, 3}, 40, {0, 6.7, 13.3, 80}},
        {{1, 3, 2, 0}, 45, {46.7, 0, 53.3, 0}},
        {{3, 1, 0, 2}, 17, {46.7, 0, 53.3, 0}},
        {{3, 2, 1, 0}, 16, {46.7, 53.3, 0, 0}}};
    for (const auto &[order, ring_cost, pairs] : legends) {
        const Metrics metrics = measure({16, 2, 2, 8}, Order(order), 16);
        EXPECT_EQ(metrics.ring_cost, ring_cost);
        EXPECT_EQ(metrics.pairs_percent(), pairs);
    }
}

TEST(Metrics, TheFormulaEqualsCountingForAnyGroupSize) {
    std::mt19937 random(4);
    for (int trial = 0; trial < 500; trial++) {
        const Layout layout = random_layout(random);
        const Order order = random_order(layout.depth(), random);
        const int group = 1 + static_cast<int>(random() % layout.size());
        ASSERT_EQ(measure(counts_of(layout.levels()), order, group),
                  measure(layout, Map(layout, order), group))
            << describe(layout.levels()) << " " << order.text() << " " << group;
    }
}

TEST(Metrics, TheLargestJobDoesNotOverflow) {
    const Metrics metrics = measure({2, 1073741823}, Order::spread(2), 2147483646);
    EXPECT_EQ(metrics.pairs_percent(), (std::vector<double>{50, 50}));
}

TEST(Catalogue, OrdersThatGiveTheSameMapCountOnce) {
    EXPECT_EQ(distinct_orders(layout_of("2,2,4"), 24, {}).size(), 6U);
    EXPECT_EQ(distinct_orders(layout_of("2,1,4"), 24, {}).size(), 2U);
    EXPECT_EQ(distinct_orders(layout_of("2,2,4"), 24, 4).size(), 5U);
}

TEST(Catalogue, ASampleHoldsPackedAndSpread) {
    const auto orders = orders_of(20, 10);
    ASSERT_EQ(orders.size(), 10U);
    EXPECT_EQ(orders.front(), Order::spread(20));
    EXPECT_EQ(orders.back(), Order::packed(20));
}

} // namespace
} // namespace radixrank
