#include "core/advice/advice.hpp"

#include "core/advice/automatic.hpp"
#include "core/advice/interleaving.hpp"
#include "core/advice/level_totals.hpp"
#include "core/network/name_list.hpp"
#include "core/network/network_source.hpp"
#include "core/order/catalogue.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Recording of_matrix(const Traffic &traffic) {
    return {traffic, {traffic.ranks, {}}, {traffic.ranks, {}}, {}, {}, ""};
}

Advice advice_for(const Recording &recording, const MappingTarget &target, bool orders_only = false,
                  const Ints &apart = {}) {
    return advise(Workload::of(recording), recording, target,
                  {.costs = LevelCosts::usual(target.launch.layout.levels()),
                   .effort = Effort::low,
                   .orders_only = orders_only,
                   .apart = apart});
}

// By node, how many of its ranks are below `limit`.
std::vector<double> low_ranks_by_node(const Layout &layout, const Map &map, int limit) {
    return loads_by_node(Quota::even(sequence(limit), layout), layout, map);
}

TEST(Advice, IsTheQuickestThatCrowdsNothingAndKeepsRankZero) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 12; trial++) {
        const Layout layout = random_uneven_layout(random, 10);
        const int ranks = layout.size();
        const MappingTarget target{{layout, Map::random(ranks, trial)}};
        Recording recording = of_matrix(random_traffic(ranks, 3, random));
        for (int rank = 0; rank < ranks; rank++)
            recording.usage.peak_memory.push_back(random() % 3 == 0 ? 4e9 : 1e9);
        const Ints apart = trial % 2 == 0 ? Ints{0, 1} : Ints{};
        const Advice advice = advice_for(recording, target, false, apart);
        const Map map = advice.best().map();
        EXPECT_EQ(map.ranks_by_slot()[0], 0);
        EXPECT_EQ(broken_quota(apart.empty() ? quotas_for(recording.usage, {}, target.launch)
                                             : std::vector{Quota::even(apart, layout)},
                               layout, map),
                  nullptr);
        EXPECT_GT(count_of(advice.candidates), order_count(layout.depth()));
        for (const Candidate &other : advice.candidates)
            EXPECT_TRUE(advice.best().prediction.seconds <= 1.02 * other.prediction.seconds ||
                        other.broken_quota >= 0);
    }
}

TEST(Advice, IsWithinItsMarginOfTheBestOfAllMaps) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 12; trial++) {
        const Layout layout = layout_of(std::array{"2,3", "3,2", "2,2,2"}[trial % 3]);
        const MappingTarget target{{layout, Map::random(layout.size(), trial)}};
        const Recording recording = of_matrix(random_traffic(layout.size(), 2, random));
        const Workload workload = Workload::of(recording);
        const Resources resources(layout, LevelCosts::usual(layout.levels()));
        const Model model(workload, resources);
        double least = HUGE_VAL;
        Ints ranks = sequence(layout.size());
        do
            least = std::min(least, model.predict(Map(ranks)).seconds);
        while (std::next_permutation(ranks.begin() + 1, ranks.end()));
        const Advice advice = advice_for(recording, target);
        EXPECT_LE(model.predict(advice.best().map()).seconds, (1 + advice.margin) * least) << trial;
    }
}

TEST(Advice, GetsNoSlowerForRoutesThatAreOnlyAssumed) {
    const Scratch scratch;
    const Network network = read_network(
        scratch.file("topology.conf", "SwitchName=a Nodes=n[1-4]\nSwitchName=b Nodes=n[5-8]\n"
                                      "SwitchName=top Switches=a,b\n"));
    const MappingTarget plain{{layout_of("switch:2,node:4,core:2"), Map::identity(16)}};
    MappingTarget routed = plain;
    routed.routes = Routes::of(network, expand_names("n[1-8]"), "");
    // Alone, this group does best on both switches. The step for the routes would gather it.
    Traffic traffic{16, {}};
    for (int from = 0; from < 4; from++)
        for (int to = 0; to < 4; to++)
            if (from != to)
                traffic.flows.push_back({from, to, 1e6, 1});
    std::mt19937 random(3);
    for (int trial = 0; trial < 2; trial++) {
        const Recording recording = of_matrix(trial == 0 ? traffic : random_traffic(16, 2, random));
        EXPECT_LE(advice_for(recording, routed).best().prediction.seconds,
                  1.000001 * advice_for(recording, plain).best().prediction.seconds);
    }
}

TEST(Advice, NamesAGridAndOffersItsOrder) {
    const Layout layout = layout_of("9,16");
    const MappingTarget target{{layout, Map::identity(144)}};
    const Recording recording = of_matrix(grid_traffic(12, 12));
    const Advice advice = advice_for(recording, target, true);
    EXPECT_EQ(advice.best().label(), "grid:12x12");
    EXPECT_EQ(
        LevelTotals::of(Workload::of(recording), layout, advice.best().map()).bytes_between_nodes,
        48);
}

TEST(Advice, TakesNoCollectiveForAGrid) {
    const MappingTarget target{{layout_of("4,4"), Map::identity(16)}};
    Recording recording = of_matrix({16, {}});
    recording.communicators = {{"world", 1, true, sequence(16), {{"scan", 1, {{0, 1, 1e6}}}}}};
    EXPECT_EQ(advice_for(recording, target, true).grid, Ints{});
}

// No order or tiling parts these ranks, and a map for bytes keeps them together.
TEST(Advice, SearchesForAMapThatSharesOutTheBusyRanks) {
    const Layout layout = layout_of("3,7");
    const MappingTarget target{{layout, Map::identity(21)}};
    Traffic traffic{21, {}};
    for (int rank = 3; rank < 21; rank++)
        traffic.flows.push_back({rank, rank % 3, 1e6, 1});
    for (int rank = 0; rank < 3; rank++)
        traffic.flows.push_back({rank, (rank + 1) % 3, 1e3, 1});
    const Advice advice = advice_for(of_matrix(traffic), target);
    EXPECT_EQ(low_ranks_by_node(layout, advice.best().map(), 3), (std::vector<double>{1, 1, 1}));
    EXPECT_LT(advice.best().prediction.seconds, advice.launcher().prediction.seconds / 4);
}

TEST(Advice, EvensOutComputingOnlyWhereThatCostsLittle) {
    const Layout layout = layout_of("2,4");
    const MappingTarget target{{layout, Map::identity(8)}};
    for (const auto &[bytes, busy_on_first_node] : {std::pair{1e3, 2.0}, {1e9, 4.0}}) {
        Traffic ring{8, {}};
        for (int rank = 0; rank < 8; rank++)
            ring.flows.push_back({rank, rank / 4 * 4 + (rank + 1) % 4, bytes, 1});
        Recording recording = of_matrix(ring);
        recording.usage.computing_seconds = {9, 9, 9, 9, 1, 1, 1, 1};
        EXPECT_EQ(low_ranks_by_node(layout, advice_for(recording, target).best().map(), 4)[0],
                  busy_on_first_node);
    }
}

TEST(Interleaving, GivesEachKindOfRankItsShareOfEveryNode) {
    const Layout layout = layout_of("50,2,10");
    Traffic traffic = grid_traffic(20, 50);
    for (Flow &flow : traffic.flows)
        flow.bytes = flow.to < 200 ? 100 : 1;
    const auto map = interleaved_map(Workload::of(of_matrix(traffic)), Graph(traffic), layout,
                                     {100, 10, 1}, {.effort = Effort::low, .seed = 1});
    EXPECT_EQ(low_ranks_by_node(layout, map.value_or(Map::identity(1000)), 200),
              std::vector<double>(50, 4));
}

TEST(Safety, NoiseMakesNoRankHeavyOrBusy) {
    const Placement launch{layout_of("2,2"), Map::identity(4)};
    const RankUsage noise{.computing_seconds = {10, 10.5, 11, 9.5},
                          .peak_memory = {1e9, 1.1e9, 1.2e9, 1e9},
                          .file_bytes = {4e5, 0, 3e5, 0}};
    EXPECT_TRUE(quotas_for(noise, {}, launch).empty());
    EXPECT_FALSE(is_computing_uneven(noise));
}

TEST(Safety, HeavyRanksMayNotMeetByAmountEither) {
    const Placement launch{layout_of("2,3"), Map::identity(6)};
    const auto quotas = quotas_for(
        {.computing_seconds = {}, .peak_memory = {}, .file_bytes = {9e9, 1e9, 0, 9e9, 1e9, 0}}, {},
        launch);
    EXPECT_EQ(broken_quota(quotas, launch.layout, Map({0, 4, 2, 3, 1, 5})), nullptr);
    EXPECT_NE(broken_quota(quotas, launch.layout, Map({0, 3, 2, 1, 4, 5})), nullptr);
}

TEST(Automatic, AppliesAdviceThatVersion1Stored) {
    const std::string folder = SOURCE_FOLDER "/test/released/24e80d6/recording";
    Recording recording = read_recording(folder, {});
    const MappingTarget target{
        recording.job.value_or(RecordedJob{{layout_of("1"), Map::identity(1)}, "", {}, ""}).launch};
    const AutomaticChoice choice = choose_automatically(
        recording, folder, target, {.costs = LevelCosts::usual(target.launch.layout.levels())});
    EXPECT_EQ(choice.warning, "");
    EXPECT_NE(choice.label.find(", stored"), std::string::npos);
    EXPECT_EQ(join(choice.map.ranks_by_slot(), ","), "0,2,8,10,1,3,9,11,4,6,12,14,5,7,13,15");
}

} // namespace
} // namespace radixrank
