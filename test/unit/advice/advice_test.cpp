#include "core/advice/advice.hpp"

#include "core/order/catalogue.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Recording of_matrix(const Traffic &traffic) {
    return {traffic, {traffic.ranks, {}}, {traffic.ranks, {}}, {}, {}, ""};
}

TEST(Model, CountsEachLevelAndItsBusiestLink) {
    const Layout layout = layout_of("2,2,2");
    const Workload workload{
        {8, {{0, 1, 1, 1}, {0, 2, 10, 2}, {0, 4, 100, 3}, {2, 5, 1000, 4}, {3, 3, 7, 7}}}, {}};
    const LevelCosts costs = LevelCosts::parse("100,10,1", layout.levels());
    const Prediction prediction = Model(workload, layout, costs).predict(Map::identity(8));
    EXPECT_EQ(prediction.bytes, (Distances{1100, 10, 1}));
    EXPECT_EQ(prediction.messages, (Distances{7, 2, 1}));
    EXPECT_EQ(prediction.busiest, (Distances{1100, 1100, 1000}));
    EXPECT_NEAR(prediction.seconds * 1e9,
                0.8 * 110101 / 8 + 0.2 * (90 * 1100 / 4.0 + 9 * 1100 / 2.0 + 1000), 1e-6);
}

TEST(Model, AGroupCountsAsItsPairs) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 50; trial++) {
        const Layout layout = random_uneven_layout(random, 100);
        auto members = Map::random(layout.size(), trial).ranks_by_slot();
        members.resize(layout.size() / 2 + 1);
        const Workload group{{layout.size(), {}},
                             {{GroupTraffic::Shape::all_pairs, members, 3, 1}}};
        const Workload pairs{group.flattened(), {}};
        const LevelCosts costs = LevelCosts::usual(layout.levels());
        const Map map = Map::random(layout.size(), trial + 100);
        const Prediction got = Model(group, layout, costs).predict(map);
        const Prediction expected = Model(pairs, layout, costs).predict(map);
        EXPECT_EQ(std::tie(got.bytes, got.messages, got.busiest),
                  std::tie(expected.bytes, expected.messages, expected.busiest));
    }
}

TEST(Advice, IsNeverWorseThanTheLauncherOrAnyOrder) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 12; trial++) {
        const Layout layout = random_uneven_layout(random, 48);
        const MappingTarget target{{layout, Map::random(layout.size(), trial)}};
        const Recording recording = of_matrix(random_traffic(layout.size(), 3, random));
        const Advice advice =
            advise(recording, target, {LevelCosts::usual(layout.levels()), Effort::low, false});
        const Prediction &best = advice.best().prediction;
        EXPECT_LE(best.bytes_between_nodes, advice.launcher().prediction.bytes_between_nodes);
        EXPECT_EQ(advice.best().map().ranks_by_slot()[0], 0);
        EXPECT_GT(count_of(advice.candidates), order_count(layout.depth()));
        for (const Candidate &other : advice.candidates)
            EXPECT_TRUE(best.seconds <= 1.01 * other.prediction.seconds ||
                        other.prediction.bytes_between_nodes >
                            advice.launcher().prediction.bytes_between_nodes);
    }
}

TEST(Advice, TilesAGridWithInventedLevels) {
    const Layout layout = layout_of("9,16");
    const MappingTarget target{{layout, Map::identity(144)}};
    const Advice advice = advise(of_matrix(grid_traffic(12, 12)), target,
                                 {LevelCosts::usual(layout.levels()), {}, true});
    EXPECT_EQ(advice.best().label(), "3-1-2-0 of node_0:3,node:3,core_2:4,core:4");
    EXPECT_EQ(advice.best().prediction.bytes_between_nodes, 48);
}

TEST(Costs, BadDistancesAreRefused) {
    const auto levels = layout_of("2,2").levels();
    EXPECT_REFUSED(LevelCosts::parse("1,10", levels), "an inner level is further");
    EXPECT_REFUSED(LevelCosts::parse("10,-1", levels), "'-1' is not a distance");
    EXPECT_EQ(LevelCosts::parse("10,1", layout_of("switch:2,node:2,core:2").levels()).per_byte,
              (Distances{15, 10, 1}));
}

} // namespace
} // namespace radixrank
