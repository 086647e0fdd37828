#include "core/order/order_spec.hpp"
#include "tool/export/bindings.hpp"
#include "tool/machine/cluster.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string chosen(const NodeSlots &slots, const std::string &order, int ranks) {
    return hydra_binding(
        slots.select(OrderSpec::parse(order).resolve(slots.layout.levels()), ranks));
}

NodeTopology interleaved() {
    return NodeTopology::synthetic("package:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)");
}

TEST(NodeSlots, ARealTopologyGivesTheSystemsNumbers) {
    const auto slots = NodeSlots::of(interleaved(), {});
    EXPECT_EQ(describe(slots.layout.levels()), "socket:2,core:2");
    EXPECT_EQ(chosen(slots, "packed", 3), "user:0+4,2+6,1+5");
    EXPECT_EQ(core_list(slots.select(Order::spread(2), 4)), "0,1,2,3");
}

TEST(NodeSlots, ReservingAThreadReservesItsCore) {
    EXPECT_EQ(chosen(NodeSlots::of(interleaved(), {CpuSet({4}), 1, 2}), "socket,core", 2),
              "user:2+6,1+5");
}

TEST(NodeSlots, RanksStraddleALevelOnlyWhenTheyMust) {
    const auto levels = layout_of("2,3").levels();
    EXPECT_EQ(chosen(NodeSlots::of(levels, {{}, 2, 2}), "packed", 2), "user:0+1,3+4");
    EXPECT_EQ(chosen(NodeSlots::of(levels, {{}, 2, 3}), "packed", 3), "user:0+1,2+3,4+5");
    EXPECT_REFUSED(NodeSlots::of(levels, {{}, 2, 4}), "cannot fit");
}

TEST(NodeSlots, AnInventedLevelCanDivideRealCores) {
    const NodeTopology machine = NodeTopology::synthetic("package:1 core:4 pu:1(indexes=0,2,4,6)");
    EXPECT_EQ(chosen(NodeSlots::of(machine, Hierarchy::parse("2,2"), {}), "spread", 2), "user:0,4");
    EXPECT_REFUSED(NodeSlots::of(machine, Hierarchy::parse("2,3"), {}), "has 4 cores");
}

TEST(NodeSlots, NoCoreIsGivenTwiceOrAgainstAReservation) {
    std::mt19937 random(5);
    for (int trial = 0; trial < 200; trial++) {
        const Layout layout = random_layout(random);
        const int reserved = static_cast<int>(random() % layout.size());
        const int each = 1 + static_cast<int>(random() % 3);
        const int ranks = (layout.size() - 1) / each;
        if (ranks == 0)
            continue;
        Ints used = {reserved};
        for (const auto &cores_of_slot :
             NodeSlots::of(layout.levels(), {CpuSet({reserved}), each, ranks})
                 .select(random_order(layout.depth(), random), ranks))
            for (const int id : cores_of_slot.os_ids())
                used.push_back(id);
        ASSERT_EQ(count_of(CpuSet(used).ids()), 1 + ranks * each);
    }
}

TEST(Cluster, ATopologyStandsForEachNode) {
    const Cluster uneven({{}, interleaved(), 3, {CpuSet({0}), 1, 0}});
    EXPECT_EQ(describe(uneven.levels()), "node:3,socket:2,core:2");
    EXPECT_EQ(Map(uneven.layout(), Order::spread(3)).ranks_by_slot(),
              (Ints{0, 3, 6, 1, 4, 7, 2, 5, 8}));
    EXPECT_REFUSED(Cluster({Hierarchy::parse("2,8"), interleaved(), {}, {}}), "the topology has 4");
}

} // namespace
} // namespace radixrank
