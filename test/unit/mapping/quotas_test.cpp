#include "core/mapping/quotas.hpp"

#include "core/advice/costs.hpp"
#include "core/mapping/pinned_search.hpp"
#include "core/mapping/rank_list.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

using Loads = std::vector<double>;

Quota at_most(double most, const Loads &weights, int nodes) {
    return {.kind = Quota::Kind::memory,
            .weights = weights,
            .least = Loads(nodes, 0),
            .most = Loads(nodes, most)};
}

TEST(Quota, AnEvenShareIsBoundedByTheSlots) {
    const Layout layout = layout_of("3,4").restricted_to({0, 1, 4, 5, 6, 7, 8, 9, 10, 11});
    const Quota quota = Quota::even({1, 2, 3, 4, 5, 6, 6}, layout);
    EXPECT_EQ(quota.least, (Loads{1, 2, 2}));
    EXPECT_EQ(quota.most, (Loads{1, 3, 3}));
    EXPECT_EQ(Quota::even({0, 1, 2, 3, 4, 5}, layout).most, (Loads{2, 2, 2}));
    EXPECT_EQ(loads_by_node(quota, layout, Map::identity(10)), (Loads{1, 4, 1}));
    EXPECT_EQ(quota.excess_on(1, 4.5), 1.5);
    EXPECT_EQ(quota.excess_on(2, 1), 1);
    EXPECT_FALSE(meets(quota, layout, Map::identity(10)));
}

TEST(Quota, IsMetByTheCheapestSwap) {
    const Layout layout = layout_of("2,4");
    const Graph graph({8, {{0, 1, 9}, {2, 3, 1}, {4, 5, 9}, {5, 7, 9}, {6, 7, 1}}});
    const Quota quota = Quota::even({1, 2}, layout);
    EXPECT_EQ(with_quotas_met(graph, layout, {1, 0}, {quota}, Map::identity(8)).ranks_by_slot(),
              (Ints{0, 1, 6, 3, 4, 5, 2, 7}));
}

TEST(Quota, AnEarlierOneComesFirst) {
    const Layout layout = layout_of("2,2");
    const Graph graph(grid_traffic(1, 4));
    const auto partner_of_rank_zero = [&](const std::vector<Quota> &quotas) {
        return with_quotas_met(graph, layout, {1, 0}, quotas, Map::identity(4)).ranks_by_slot()[1];
    };
    const Quota apart = Quota::even({0, 1}, layout);
    const Quota memory = at_most(1, {1, 0, 0.5, 0.5}, 2);
    EXPECT_NE(partner_of_rank_zero({apart, memory}), 1);
    EXPECT_EQ(partner_of_rank_zero({memory, apart}), 1);
    EXPECT_EQ(partner_of_rank_zero({apart, at_most(1, {1, 0, 0.9, 0}, 2)}), 3);
    EXPECT_EQ(partner_of_rank_zero({apart, at_most(1, {1, 0, 0, 0.9}, 2)}), 2);
}

TEST(Quota, AnEvenOneIsMetOnAnyLayout) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 200; trial++) {
        const Layout layout = random_uneven_layout(random, 100);
        const Graph graph(random_traffic(layout.size(), trial % 4, random));
        const Distances distances = LevelCosts::usual(layout.levels()).per_byte;
        Ints apart;
        Loads memory(layout.size());
        for (int rank = 0; rank < layout.size(); rank++) {
            if (static_cast<int>(random() % 10) <= trial % 10)
                apart.push_back(rank);
            memory[rank] = random() % 5 == 0 ? 0.125 * static_cast<double>(random() % 16) : 0;
        }
        const Quota even = Quota::even(apart, layout);
        const std::vector<Quota> quotas = {even, at_most(2, memory, count_of(even.most))};
        const Map start = Map::random(layout.size(), trial);
        const Map map = with_quotas_met(graph, layout, distances, quotas, start);
        ASSERT_TRUE(meets(even, layout, map)) << trial;
        EXPECT_EQ(map.ranks_by_slot()[0], 0);
        EXPECT_EQ(with_quotas_met(graph, layout, distances, {even}, map), map);
        if (trial % 7 != 0)
            continue;
        const Map better = remapped_within(graph, layout, distances, quotas, start, {Effort::low});
        EXPECT_EQ(better.ranks_by_slot()[0], 0);
        for (const Quota &quota : quotas)
            EXPECT_EQ(loads_by_node(quota, layout, better), loads_by_node(quota, layout, map));
        EXPECT_LE(cost_of(graph, layout, distances, better),
                  cost_of(graph, layout, distances, map));
    }
}

TEST(Quota, SpreadingAGridsEdgeKeepsMostOfTheSaving) {
    const Layout layout = layout_of("16,64");
    const Graph graph(grid_traffic(32, 32));
    const Quota quota = Quota::even(RankList::parse("0-1023:64").within(1024), layout);
    const Map tiles = map_graph(graph, layout, {1, 0}, Map::identity(1024), {Effort::low});
    const Map map = remapped_within(graph, layout, {1, 0}, {quota}, tiles, {});
    EXPECT_EQ(loads_by_node(quota, layout, map), Loads(16, 1));
    // Rows cut 480 edges, and tiles 192.
    EXPECT_GE(480 - cost_of(graph, layout, {1, 0}, map), 0.8 * (480 - 192));
}

} // namespace
} // namespace radixrank
