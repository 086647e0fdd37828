#include "core/advice/model.hpp"

#include "core/advice/level_totals.hpp"
#include "core/advice/running_model.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Workload one_phase(const Traffic &pairs, const std::vector<GroupTraffic> &groups = {}) {
    return {.phases = {{.pairs = pairs, .groups = groups}}};
}

GroupTraffic random_group(GroupTraffic::Shape shape, int ranks, std::mt19937 &random) {
    auto members = sequence(ranks);
    std::shuffle(members.begin(), members.end(), random);
    members.resize(2 + random() % (ranks - 1));
    return {.shape = shape, .members = members, .bytes = 300, .messages = 1};
}

TEST(LevelTotals, CountEachLevelAndItsBusiestLink) {
    const Workload workload = one_phase(
        {8, {{0, 1, 1, 1}, {0, 2, 10, 2}, {0, 4, 100, 3}, {2, 5, 1000, 4}, {3, 3, 7, 7}}});
    const LevelTotals totals = LevelTotals::of(workload, layout_of("2,2,2"), Map::identity(8));
    EXPECT_EQ(totals.bytes, (Distances{1100, 10, 1}));
    EXPECT_EQ(totals.messages, (Distances{7, 2, 1}));
    EXPECT_EQ(totals.busiest, (Distances{1100, 1100, 1000}));
}

TEST(Model, APhaseLastsAsLongAsItsBusiestResource) {
    const Layout layout = layout_of("2,2,2");
    const LevelCosts costs{.per_byte = {0, 0, 0},
                           .per_message = {3e9, 2e9, 1e9},
                           .capacities = {.links = {10, 20, 1}, .memory = 50}};
    const Resources resources(layout, costs);
    const Workload workload{.phases = {{.pairs = {8, {{0, 4, 100, 0}, {2, 5, 100, 0}}}},
                                       {.pairs = {8, {{0, 2, 100, 0}}}},
                                       {.pairs = {8, {{0, 1, 100, 4}, {1, 0, 100, 2}}}}}};
    const auto phases = Model(workload, resources).predict(Map::identity(8)).phases;
    const auto busiest = [&](int phase) {
        return std::tuple(phases[phase].level, phases[phase].is_memory, phases[phase].bytes);
    };
    EXPECT_EQ(busiest(0), std::tuple(0, false, 200.0));
    EXPECT_EQ(busiest(1), std::tuple(1, false, 100.0));
    EXPECT_EQ(busiest(2), std::tuple(1, true, 200.0));
    EXPECT_NEAR(phases[0].seconds, 0.9 * 20 + 0.1 * (20 / 2.0 + 8 / 4.0), 1e-9);
    EXPECT_NEAR(phases[2].seconds, 0.9 * 4 + 0.1 * 4 / 4 + 6 / 2.0, 1e-9);
}

TEST(Model, AGroupCountsAsItsPairs) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 50; trial++) {
        const Layout layout = random_uneven_layout(random, 100);
        const Workload group =
            one_phase({layout.size(), {}},
                      {random_group(GroupTraffic::Shape::all_pairs, layout.size(), random)});
        const Workload pairs = one_phase(group.flattened());
        const Map map = Map::random(layout.size(), trial);
        const LevelTotals got = LevelTotals::of(group, layout, map);
        const LevelTotals expected = LevelTotals::of(pairs, layout, map);
        EXPECT_EQ(std::tie(got.bytes, got.messages, got.busiest),
                  std::tie(expected.bytes, expected.messages, expected.busiest));
        const Resources resources(layout, LevelCosts::usual(layout.levels()));
        EXPECT_NEAR(Model(group, resources).predict(map).seconds /
                        Model(pairs, resources).predict(map).seconds,
                    1, 1e-9);
    }
}

TEST(RunningModel, AfterAnySwapsIsAsIfMadeAfreshAndNearTheModel) {
    std::mt19937 random(2);
    const std::vector<Quota> no_quotas;
    for (int trial = 0; trial < 40; trial++) {
        const Layout layout = random_uneven_layout(random, 60);
        const int ranks = layout.size();
        Workload workload;
        for (const auto shape : {GroupTraffic::Shape::all_pairs, GroupTraffic::Shape::spanning})
            workload.phases.push_back({.pairs = random_traffic(ranks, 2, random),
                                       .groups = {random_group(shape, ranks, random),
                                                  random_group(shape, ranks, random)}});
        const Resources resources(layout, LevelCosts::usual(layout.levels()));
        RunningModel running(workload, resources, no_quotas);
        running.reset(Map::identity(ranks), 6);
        for (int swap = 0; swap < 50; swap++)
            running.swap_if_within(static_cast<int>(random() % ranks),
                                   static_cast<int>(random() % ranks), swap % 2 == 0 ? 1 : 0);
        const double seconds = running.seconds();
        const Map map = running.map();
        running.reset(map, 6);
        EXPECT_NEAR(seconds / running.seconds(), 1, 1e-5);
        const double over_model = seconds / Model(workload, resources).predict(map).seconds;
        EXPECT_GE(over_model, 1 - 1e-5);
        EXPECT_LE(over_model, std::pow(resources.count(), 1 / 64.0));
    }
}

} // namespace
} // namespace radixrank
