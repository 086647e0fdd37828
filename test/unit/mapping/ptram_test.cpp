#include "core/mapping/ptram.hpp"

#include "core/network/network_source.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Routes two_spines() {
    const Scratch scratch;
    const Network network = read_network(scratch.file(
        "topology.conf",
        "SwitchName=a Nodes=n[0-3]\nSwitchName=b Nodes=n[4-7]\nSwitchName=c Nodes=n[8-11]\n"
        "SwitchName=x Switches=a,b,c\nSwitchName=y Switches=a,b,c\n"));
    return Routes::of(network, HostList::parse("n[0-11]").names(), "");
}

TEST(Congestion, HasTheThesisFourMeasures) {
    // Loads: 15 on n0's uplink, 10 on the three more to n4, and 5 on the one down to n1.
    const Congestion load = congestion_of(two_spines(), {12, {{0, 4, 10, 0}, {0, 1, 5, 0}}});
    EXPECT_EQ(std::tuple(load.hop_bytes, load.maximum, load.mean, load.variance),
              std::tuple(50, 15, 10, 10));
}

TEST(Ptram, LowersTheMetricAlikeWithAnyNumberOfWorkers) {
    std::mt19937 random(1);
    const Routes routes = two_spines();
    const Layout layout(Hierarchy::parse("*,3").fitted_to(35), 35);
    for (int trial = 0; trial < 8; trial++) {
        const Traffic traffic = random_traffic(35, 1, random);
        const auto problem = NodeProblem::of(routes, traffic, layout, Map::identity(35), 2e4);
        const auto nodes = place_groups(problem, {});
        EXPECT_EQ(nodes.front(), 0);
        EXPECT_EQ(nodes.back(), 11); // it is the only one of its size
        const Congestion before = congestion_of(routes, problem.traffic);
        const Map map = with_groups_on(layout, Map::identity(35), nodes);
        EXPECT_LT(congestion_of(routes, between_nodes(traffic, layout, map)).hybrid(before),
                  before.hybrid(before));
        run_on_threads(3, [&](const WorkerGroup &workers) {
            EXPECT_EQ(place_groups(NodeProblem::deserialize(problem.serialize()), workers), nodes);
        });
    }
}

} // namespace
} // namespace radixrank
