#include "core/topology/detect.hpp"
#include "core/topology/node_topology.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::vector<Position> launched(const NodeTopology &machine, const std::vector<CpuSet> &bindings,
                               int nodes) {
    std::vector<Position> positions;
    for (int node = 0; node < nodes; node++)
        for (const auto &location : machine.locate(bindings))
            positions.push_back({node, location});
    return positions;
}

// `bindings` is one node's, as in "0-1 2-3".
Detection detected(const std::string &machine, const std::string &bindings, int nodes = 2) {
    std::vector<CpuSet> sets;
    for (const auto binding : split(bindings, " "))
        sets.push_back(CpuSet::parse(binding));
    return detect(launched(NodeTopology::synthetic(machine), sets, nodes));
}

std::string shape(const Detection &found) { return describe(found.launch.layout.levels()); }

Order order_on(const Detection &found, const std::string &order) {
    return OrderSpec::parse(order).resolve(found.launch.layout.levels(), found.hidden_levels);
}

const char *const two_sockets = "package:2 numa:1 l3:2 core:2 pu:2";

TEST(Detect, OnlyLevelsThatDivideTheProcessesCount) {
    EXPECT_EQ(shape(detected(two_sockets, "0-1 2-3 4-5 6-7 8-9 10-11 12-13 14-15")),
              "node:2,socket:2,l3:2,core:2");
    EXPECT_EQ(shape(detected(two_sockets, "0 2 8 10")), "node:2,socket:2,core:2");
    EXPECT_EQ(shape(detected(two_sockets, "0 1 2 3")), "node:2,core:2,thread:2");
    EXPECT_EQ(shape(detected(two_sockets, "0 2", 1)), "node:1,core:2");
}

TEST(Detect, ARankOnSeveralCoresIsOneSlot) {
    EXPECT_EQ(shape(detected(two_sockets, "0-3 4-7 8-11 12-15")), "node:2,socket:2,l3:2");
    EXPECT_EQ(shape(detected("package:2 core:4 pu:1", "0-1 2-3 4-5 6-7")),
              "node:2,socket:2,rank:2");
}

TEST(Detect, UnboundRanksGiveTwoLevelsAndAdviceOnBinding) {
    const auto found = detected(two_sockets, "0-15 0-15 0-15 0-15", 4);
    EXPECT_EQ(shape(found), "node:4,rank:4");
    EXPECT_EQ(order_on(found, "node,rank").text(), "0-1");
    for (const char *order : {"socket,node,core", "node,core", "1-0-2"})
        EXPECT_REFUSED(order_on(found, order), "--cpu-bind=cores") << order;
}

TEST(Detect, OneRankPerNodeNeedsNoBinding) {
    const auto found = detected(two_sockets, "0-15", 3);
    EXPECT_EQ(shape(found), "node:3,rank:1");
    EXPECT_EQ(order_on(found, "socket,node,core").text(), "0-1");
}

TEST(Detect, RanksBoundToSocketsCannotBeOrderedByCache) {
    const auto found = detected(two_sockets, "0-7 8-15 0-7 8-15");
    EXPECT_EQ(shape(found), "node:2,socket:2,rank:2");
    EXPECT_EQ(order_on(found, "socket,node,core").text(), "1-0-2");
    EXPECT_REFUSED(order_on(found, "l3,node,core"), "not bound that closely");
}

TEST(Detect, ALevelAnswersToAllItsNames) {
    const auto found = detected(two_sockets, "0 2 8 10");
    EXPECT_EQ(order_on(found, "numa,node,core").text(), "1-0-2");
    EXPECT_EQ(order_on(found, "numa,node,core,socket").text(), "0-2-1");
}

TEST(Detect, ACacheMayHoldSeveralNumaDomains) {
    EXPECT_EQ(shape(detected("package:1 l3:2 numa:2 core:2 pu:1", "0 1 2 3 4 5 6 7")),
              "node:2,l3:2,numa:2,core:2");
}

TEST(Detect, IrregularJobsSortByTheirDigits) {
    const auto found = detected("package:2 core:4 pu:1", "0 1 2 4", 1);
    EXPECT_EQ(shape(found), "node:1,socket:2,core:3");
    EXPECT_FALSE(found.launch.layout.regular());
    EXPECT_EQ(Map(found.launch.layout, Order::spread(3)).ranks_by_slot(), (Ints{0, 2, 3, 1}));
}

TEST(Detect, MixedBindingsKeepEveryProcess) {
    const auto found = detected("package:2 core:2 pu:1", "2 0-3 3 1-2", 1);
    EXPECT_EQ(found.launch.map.ranks_by_slot(), (Ints{0, 2, 1, 3}));
}

TEST(Detect, AnOrderMeansTheSameUnderAnyLaunch) {
    std::mt19937 random(2);
    const NodeTopology machine = NodeTopology::synthetic(two_sockets);
    auto positions = launched(machine, machine.cores(), 3);
    for (int trial = 0; trial < 30; trial++) {
        std::shuffle(positions.begin(), positions.end(), random);
        const Detection found = detect(positions);
        ASSERT_EQ(shape(found), "node:3,socket:2,l3:2,core:2");
        ASSERT_EQ(found.launch.map.ranks_by_slot()[0], 0);
        for (int slot = 0; slot < found.launch.layout.size(); slot++) {
            const auto &here = positions[found.launch.map.ranks_by_slot()[slot]];
            const auto &first_in_socket =
                positions[found.launch.map.ranks_by_slot()[slot - slot % 4]];
            ASSERT_EQ(here.node, positions[found.launch.map.ranks_by_slot()[slot - slot % 8]].node);
            ASSERT_EQ(here.location.parts[0], first_in_socket.location.parts[0]);
        }
    }
}

TEST(Detect, RecordedMachines) {
    const std::string folder = SOURCE_FOLDER "/../shared/data/hwloc/";
    if (!std::filesystem::exists(folder))
        GTEST_SKIP() << "no recorded machines";
    const std::tuple<const char *, int, const char *> machines[] = {
        {"arm64-apollo70", 64, "socket:2,core:32"},
        {"azure-hbv4-uneven-l3", 176, "socket:2,numa:2,l3:6,core:8"},
        {"corona-epyc7401-4gpu", 48, "socket:2,numa:4,l3:2,core:3"},
        {"knl-snc4-flat", 68, "numa:4,l2:9,core:2"},
        {"lassen-power9-v100", 40, "socket:2,l3:10,core:2"},
        {"opteron-cpuset", 10, "socket:6,core:2"},
        {"quartz-broadwell-smt1", 36, "socket:2,core:18"},
        {"raptorlake-hybrid", 14, "l2:8,core:4"},
        {"tioga-epyc7a53-mi250x", 64, "numa:4,l3:2,core:8"},
        {"turin-epyc9555-4gpu", 128, "socket:2,numa:4,l3:2,core:8"},
        {"xeon-2x6x2-interleaved", 12, "socket:2,core:6"},
        {"xeon-offline-cpus", 6, "socket:4,core:2"}};
    for (const auto &[name, cores, levels] : machines) {
        const NodeTopology machine = NodeTopology::from_xml(folder + name + ".xml");
        const Detection found = detect(launched(machine, machine.cores(), 2));
        EXPECT_EQ(found.launch.layout.size(), 2 * cores) << name;
        EXPECT_EQ(shape(found), std::string("node:2,") + levels) << name;
        const Map spread(found.launch.layout, order_on(found, "node,socket,numa,l3,core"));
        EXPECT_EQ(spread.ranks_by_slot()[cores], 1) << name;
    }
}

} // namespace
} // namespace radixrank
