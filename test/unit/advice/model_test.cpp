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

// In every second one, the ranks' own limit is low enough to matter.
LevelCosts costs_in_trial(const Layout &layout, int trial) {
    LevelCosts costs = LevelCosts::usual(layout.levels());
    costs.capacities.rank = trial % 2 == 0 ? 2e9 : HUGE_VAL;
    return costs;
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
        const Resources resources(layout, costs_in_trial(layout, trial));
        EXPECT_NEAR(Model(group, resources).predict(map).seconds /
                        Model(pairs, resources).predict(map).seconds,
                    1, 1e-9);
    }
}

TEST(Model, OneRankCannotFillItsNodesLink) {
    const Layout layout = layout_of("2,4");
    const LevelCosts costs{.per_byte = {0, 0},
                           .per_message = {0, 0},
                           .capacities = {.links = {100, 1e9}, .memory = 1e9, .rank = 40}};
    const Resources resources(layout, costs);
    const auto busiest = [&](const Workload &workload) {
        const auto phase = Model(workload, resources).predict(Map::identity(8)).phases[0];
        return std::tuple(phase.level, phase.is_rank, phase.is_memory, phase.bytes);
    };
    EXPECT_EQ(busiest(one_phase({8, {{0, 4, 50, 0}, {0, 5, 50, 0}, {0, 1, 900, 0}}})),
              std::tuple(0, true, false, 100.0));
    EXPECT_EQ(busiest(one_phase({8, {{0, 6, 50, 0}, {1, 6, 50, 0}}})),
              std::tuple(0, true, false, 100.0));
    EXPECT_EQ(busiest(one_phase({8, {{0, 4, 50, 0}, {1, 5, 50, 0}, {2, 6, 50, 0}}})),
              std::tuple(0, false, false, 150.0));
}

// Collectives that follow the nodes, in groups that maps often share out equally, and in all ranks.
TrafficPhase node_aware_phase(int ranks, std::mt19937 &random) {
    const Words names = {"bcast", "reduce", "allreduce", "gather", "scatter", "allgather"};
    RecordedJob job{{layout_of("1"), Map::identity(1)}, "", {}, "mpich"};
    job.mpi_library = random() % 4 == 0 ? "MPICH 4.0.2" : "Open MPI 5.0.11";
    TrafficPhase phase{.pairs = {ranks, {}}};
    for (const int most : {4, 6, ranks / 2 + 1, ranks}) {
        Ints members = sequence(ranks);
        std::shuffle(members.begin(), members.end(), random);
        members.resize(std::min(most, ranks));
        CollectiveUse use{.name = names[random() % names.size()]};
        for (const double bytes : {1e3, 1e5})
            use.sizes.push_back({static_cast<int>(random() % members.size()), 1, bytes});
        add_collective_traffic({.call = "split", .members = members}, use, job, phase);
    }
    return phase;
}

TEST(Model, CountsMessagesBetweenNodesAsLevelTotalsDo) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 100; trial++) {
        const Layout layout = random_uneven_layout(random, 40);
        const Workload workload{.phases = {node_aware_phase(layout.size(), random)}};
        LevelCosts costs = LevelCosts::usual(layout.levels());
        costs.per_message.assign(layout.depth(), 0);
        costs.per_message[0] = 1e9;
        const Resources resources(layout, costs);
        const Map map = Map::random(layout.size(), trial);
        EXPECT_NEAR(Model(workload, resources).predict(map).phases[0].message_seconds *
                        senders_in(workload.phases[0]),
                    LevelTotals::of(workload, layout, map).messages[0], 1e-9);
    }
}

TEST(RunningModel, AfterAnySwapsIsAsIfMadeAfreshAndNearTheModel) {
    std::mt19937 random(2);
    const std::vector<Quota> no_quotas;
    for (int trial = 0; trial < 150; trial++) {
        const Layout layout = random_uneven_layout(random, trial % 3 == 0 ? 60 : 20);
        const int ranks = layout.size();
        const auto all_pairs = [&] {
            return random_group(GroupTraffic::Shape::all_pairs, ranks, random);
        };
        Workload workload = one_phase(random_traffic(ranks, 2, random), {all_pairs(), all_pairs()});
        workload.phases.push_back(node_aware_phase(ranks, random));
        const Resources resources(layout, costs_in_trial(layout, trial));
        RunningModel running(workload, resources, no_quotas);
        running.reset(Map::identity(ranks), 4);
        for (int swap = 0; swap < 50; swap++) {
            const auto any_rank = [&] { return static_cast<int>(random() % ranks); };
            running.rise_for(any_rank(), any_rank());
            running.swap_if_within(any_rank(), any_rank(), swap % 2 == 0 ? 1 : 0);
        }
        const double seconds = running.seconds();
        const Map map = running.map();
        running.reset(map, 4);
        EXPECT_NEAR(seconds / running.seconds(), 1, 1e-5) << "trial " << trial;

        running.reset(map, 16); // so high a norm is the maximum
        EXPECT_NEAR(running.seconds() / Model(workload, resources).predict(map).seconds, 1, 1e-4)
            << "trial " << trial;
    }
}

} // namespace
} // namespace radixrank
