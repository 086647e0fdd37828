#include "tool/map/mapping_job.hpp"

#include "core/network/congestion.hpp"
#include "core/network/name_list.hpp"
#include "core/network/network_source.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Six nodes under two switches.
MappingTarget routed_target(int ranks_on_a_node) {
    const Scratch scratch;
    const Network network = read_network(
        scratch.file("topology.conf", "SwitchName=a Nodes=n[1-3]\nSwitchName=b Nodes=n[4-6]\n"
                                      "SwitchName=top Switches=a,b\n"));
    const Layout layout = layout_of("switch:2,node:3,core:" + std::to_string(ranks_on_a_node));
    return {.launch = {.layout = layout, .map = Map::identity(layout.size())},
            .routes = Routes::of(network, expand_names("n[1-6]"), "")};
}

TEST(MappingJob, RaisesNeitherTheCostNorTheLoadOfTheLinks) {
    const MappingTarget targets[] = {routed_target(1), routed_target(2)};
    std::mt19937 random(1);
    int improved = 0;
    for (int trial = 0; trial < 24; trial++) {
        const MappingTarget &target = targets[trial % 4 == 0 ? 1 : 0];
        const Layout &layout = target.launch.layout;
        Recording recording;
        recording.traffic = random_traffic(layout.size(), 2, random);
        const MappingJob job(recording, target);
        const auto cost = [&](const Map &map) {
            return cost_of(job.traffic, layout, job.costs.per_byte, map);
        };
        const auto load = [&](const Map &map) {
            return congestion_of(*target.routes, between_nodes(job.traffic, layout, map));
        };
        const Map map = job.solve({.effort = Effort::low});
        const Congestion before = load(target.launch.map);
        EXPECT_LE(cost(map), cost(target.launch.map)) << trial;
        EXPECT_LE(load(map).hybrid(before), before.hybrid(before)) << trial;
        improved += cost(map) < cost(target.launch.map) ? 1 : 0;
    }
    EXPECT_GE(improved, 12);
}

} // namespace
} // namespace radixrank
