#include "core/order/grid_spec.hpp"

#include "core/config/features.hpp"
#include "core/order/order_spec.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Ints extents_for(const std::string &order, int ranks) {
    return OrderSpec::parse(order).grid.fitted_to(ranks);
}

TEST(GridSpec, AllSpellingsAgree) {
    for (const char *text : {"grid:16x8x8", "GRID:16X8X8", "grid:16,8,8", "grid: 16 8 8\r",
                             "grid:16 x 8 x 8", "grid:[16, 8, 8]", "grid:(16,8,8)", "grid:16×8×8",
                             "grid:,16,x,8,x,8", "grid:16x*x*", "grid:*x8x8", "grid:*x*x*"})
        EXPECT_EQ(extents_for(text, 1024), (Ints{16, 8, 8})) << text;
}

TEST(GridSpec, StarsShareWhatTheOthersLeave) {
    EXPECT_EQ(extents_for("grid:*x2x*", 24), (Ints{4, 2, 3}));
    EXPECT_EQ(extents_for("grid:*x7x*", 7), (Ints{1, 7, 1}));
    EXPECT_EQ(extents_for("grid:*", 1), Ints{1});
}

// The values are MPICH 4.0's.
TEST(GridSpec, FactorsAreThoseOfDimsCreate) {
    for (const Ints &factors :
         {Ints{9, 8}, Ints{13, 1}, Ints{9, 8, 8}, Ints{10, 6, 6}, Ints{22, 14, 12},
          Ints{5, 2, 2, 1}, Ints{10, 6, 6, 6}, Ints{100, 100, 100}, Ints{2147483647, 1}}) {
        const int number = std::accumulate(factors.begin(), factors.end(), 1, std::multiplies<>());
        EXPECT_EQ(balanced_factors(number, count_of(factors)), factors);
    }
}

TEST(GridSpec, BadTextNamesItsFault) {
    const std::pair<const char *, const char *> cases[] = {
        {"grid", "grid:16x8x8"},
        {"grid:", "missing"},
        {"grid:4x", "missing"},
        {"grid:4xx4", "missing"},
        {"grid:4*4", "'4*4' is not an extent"},
        {"grid:-4x4", "not an extent"},
        {"grid:0x4", "Write *"},
        {"grid:65536x65536", "too large"},
        {"grid:1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x16", "17 axes"},
        {"grid:2x4", "8 ranks, but the job or communicator has 16"},
        {"grid:3x*", "a multiple of 3 ranks"},
        {"grid:2x2x2", "grid:*x*x*, which here is 4x2x2"}};
    for (const auto &bad : cases)
        EXPECT_REFUSED(map_of(OrderSpec::parse(bad.first), layout_of("4,4")), bad.second)
            << bad.first;
}

TEST(GridSpec, ItSelectsNoCores) {
    EXPECT_REFUSED(OrderSpec::parse_levels("grid:2x2"), "an order of the levels");
}

TEST(GridSpec, ARuleWithASizeIsCheckedAtOnce) {
    EXPECT_EQ(Rule::parse_all("call=split size=8 order=grid:2x4").size(), 1U);
    EXPECT_REFUSED(Rule::parse_all("call=split size=6 order=grid:2x4"), "has 6");
}

TEST(GridSpec, ALevelMayStillBeNamedGrid) {
    const Layout layout = layout_of("grid:2,core:2");
    EXPECT_EQ(map_of(OrderSpec::parse("grid"), layout), Map(layout, Order::spread(2)));
}

} // namespace
} // namespace radixrank
