#include "core/mapping/mapper.hpp"

#include "core/advice/costs.hpp"
#include "core/mapping/anneal.hpp"
#include "core/mapping/metis.hpp"
#include "unit/helpers.hpp"

#include <csignal>

#include <dlfcn.h>

namespace radixrank {
namespace {

Traffic shuffled(Traffic traffic, int seed) {
    const auto labels = Map::random(traffic.ranks, seed).ranks_by_slot();
    for (Flow &flow : traffic.flows)
        flow = {labels[flow.from], labels[flow.to], flow.bytes, 0};
    return traffic;
}

TEST(Mapper, FindsTheTilesOfAShuffledGrid) {
    for (int seed = 0; seed < 20; seed++) {
        const Graph graph(shuffled(grid_traffic(4, 4), seed));
        const Layout layout = layout_of("4,4");
        const Map map = map_graph(graph, layout, {1, 0}, Map::identity(16), {Effort::low, 1});
        EXPECT_EQ(cost_of(graph, layout, {1, 0}, map), 8) << seed;
    }
    const Graph graph(shuffled(grid_traffic(12, 12), 1));
    const Layout layout = layout_of("4,4,9");
    const Map map = map_graph(graph, layout, {10, 1, 0}, Map::identity(144), {});
    EXPECT_EQ(cost_of(graph, layout, {10, 1, 0}, map), 24 * 10 + 48);
}

TEST(Mapper, IsRepeatableAndNeverWorseOnAnyLayout) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 25; trial++) {
        const Layout layout = random_uneven_layout(random, 150);
        const Graph graph(random_traffic(layout.size(), trial % 5, random));
        const Distances distances = LevelCosts::usual(layout.levels()).per_byte;
        const Map launcher = Map::random(layout.size(), trial);
        const Map map = map_graph(graph, layout, distances, launcher, {Effort::low, 7});
        EXPECT_LE(cost_of(graph, layout, distances, map),
                  cost_of(graph, layout, distances, launcher));
        EXPECT_EQ(map.ranks_by_slot()[0], 0);
        EXPECT_EQ(map, map_graph(graph, layout, distances, launcher, {Effort::low, 7}));
    }
}

TEST(Mapper, BringingRankZeroFirstIsFreeOnARegularLayout) {
    std::mt19937 random(2);
    for (int trial = 0; trial < 50; trial++) {
        const Layout layout = random_layout(random);
        const Graph graph(random_traffic(layout.size(), 2, random));
        const Distances distances = LevelCosts::usual(layout.levels()).per_byte;
        auto ranks = sequence(layout.size());
        std::shuffle(ranks.begin(), ranks.end(), random);
        const Map map = with_rank_zero_first(layout, Map(ranks));
        EXPECT_EQ(map.ranks_by_slot()[0], 0);
        EXPECT_EQ(cost_of(graph, layout, distances, map),
                  cost_of(graph, layout, distances, Map(ranks)));
    }
}

TEST(Partition, EndsAtTheExactSizes) {
    std::mt19937 random(3);
    Random draws(1);
    for (int trial = 0; trial < 30; trial++) {
        const Parts parts{{1, 40, 7, 12}, trial % 2 ? Ints{0, 0, 1, 1} : Ints{}, 3};
        const Graph graph(random_traffic(60, trial % 4, random));
        Labels labels(60, trial % 4);
        anneal(graph, parts, labels, 1e4, 0.3, draws);
        for (int part = 0; part < 4; part++)
            EXPECT_EQ(std::count(labels.begin(), labels.end(), part), parts.sizes[part]);
    }
}

TEST(Partition, FindsGroupsUnderAnEvenBackground) {
    Traffic traffic{120, {}};
    for (int from = 0; from < 120; from++)
        for (int to = 0; to < from; to++)
            traffic.flows.push_back(
                {from, to, 1000.0 + (from % 2 == to % 2) + (from % 4 == to % 4)});
    const Graph graph(traffic);
    Parts parts{{30, 30, 30, 30}, {0, 0, 1, 1}, 3};
    Labels labels(120);
    for (int vertex = 0; vertex < 120; vertex++)
        labels[vertex] = vertex / 30;
    Random draws(1);
    anneal(graph, parts, labels, 3e6, 0.3, draws);
    for (int vertex = 0; vertex < 120; vertex++)
        ASSERT_EQ(labels[vertex], labels[vertex % 4]) << vertex;
    EXPECT_EQ(parts.parents[labels[0]], parts.parents[labels[2]]);

    std::swap(labels[0], labels[1]);
    const Labels before = labels;
    parts.pinned.resize(120);
    parts.pinned[0] = 1;
    anneal(graph, parts, labels, 3e6, 0.01, draws);
    EXPECT_EQ(labels[0], before[0]);
}

TEST(Graph, JoinsBothDirectionsOfMillionsOfFlows) {
    constexpr int ranks = 1500;
    Traffic traffic{ranks, {}};
    for (int from = 0; from < ranks; from++)
        for (int to = 0; to < ranks; to++)
            traffic.flows.push_back({from, to, 1.0 + from});
    const Graph graph(traffic);
    int right = 0;
    for (int vertex = 0; vertex < ranks; vertex++)
        for (const auto &edge : graph.edges(vertex))
            right += edge.weight == static_cast<float>(2 + vertex + edge.to) ? 1 : 0;
    EXPECT_EQ(right, ranks * (ranks - 1));
    EXPECT_EQ(graph.edge_ends(), static_cast<std::size_t>(right));
}

TEST(Metis, LeavesTheProgramsRandomNumbersAlone) {
    const Graph graph(grid_traffic(16, 16));
    const Parts parts{{128, 128}, {}, 1};
    Random draws(1);
    srand(5);
    const int expected = rand();
    srand(5);
    const auto labels = metis_parts(graph, parts, MetisMethod::bisection, draws);
    EXPECT_EQ(rand(), expected);
    EXPECT_LE(cut_of(graph, parts, labels.value_or(sequence(256))), 20);
}

TEST(Metis, ReachesItsHandlerThoughTheProcessNeverHasIt) {
    void *library = dlmopen(LM_ID_NEWLM, "libradixrank-metis.so", RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    const auto own_raise = reinterpret_cast<decltype(&raise)>(dlsym(library, "raise"));
    static int raised;
    const sighandler_t handler = [](int number) { raised = number; };
    for (const char *name : {"signal", "__sysv_signal"}) {
        const auto own_signal = reinterpret_cast<decltype(&signal)>(dlsym(library, name));
        EXPECT_EQ(own_signal(SIGTERM, handler), SIG_DFL);
        struct sigaction of_process = {};
        sigaction(SIGTERM, nullptr, &of_process);
        EXPECT_NE(of_process.sa_handler, handler);
        raised = 0;
        own_raise(SIGTERM);
        EXPECT_EQ(raised, SIGTERM);
        EXPECT_EQ(own_signal(SIGTERM, SIG_DFL), handler);
    }
    dlclose(library);
}

} // namespace
} // namespace radixrank
