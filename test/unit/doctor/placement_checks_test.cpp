#include "tool/bind/node_shares.hpp"
#include "tool/doctor/launch_picture.hpp"
#include "tool/doctor/placement_checks.hpp"

#include "unit/invented_nodes.hpp"

#include <set>

namespace radixrank {
namespace {

// Each rank is CPUS, or CPUS:GPU. It has one thread.
InspectedNode running(const NodeTopology &machine, const std::string &ranks) {
    InspectedNode node{"n", located_cores(machine), machine.gpus(), machine.network_cards()};
    for (const auto rank : words_of(ranks)) {
        const auto parts = split(rank, ":");
        const CpuSet cpus = CpuSet::parse(parts[0]);
        node.ranks.push_back({count_of(node.ranks), cpus, {cpus}});
        if (parts.size() > 1)
            node.ranks.back().gpus = {node.gpus[std::stoi(std::string(parts[1]))]};
    }
    return node;
}

// The first line of each, without "on HOST, ".
std::string warnings_of(const std::vector<InspectedNode> &nodes) {
    return join(placement_warnings(nodes), " ", [](const Finding &finding) {
        const auto start = finding.text.find(", ") + 2;
        return finding.text.substr(start, finding.text.find('\n') - start);
    });
}

std::string warnings_of(const NodeTopology &machine, const std::string &ranks) {
    return warnings_of({running(machine, ranks)});
}

TEST(PlacementChecks, RanksThatShareACore) {
    const NodeTopology machine = two_socket_node();
    EXPECT_EQ(warnings_of(machine, "0 0 4"), "ranks 0-1 share 1 core (CPU 0).");
    EXPECT_EQ(warnings_of(machine, "0 8 4"), "ranks 0-1 share 1 core (CPUs 0,8).");
    EXPECT_EQ(warnings_of(machine, "0-1 1-2 0-1 1-2 4 5 6"), "ranks 0-3 share 3 cores (CPUs 0-2).");
    EXPECT_EQ(warnings_of(machine, "0-3 0-3 4-7 4-7"), "");
    EXPECT_EQ(warnings_of(machine, join(sequence(16), " ")), "");
}

TEST(PlacementChecks, ThreadsThatShareACore) {
    InspectedNode node = running(two_socket_node(), "4-5 2-3");
    node.ranks[1].threads = {CpuSet({2}), CpuSet({3})};
    EXPECT_EQ(warnings_of({node}), "");
    node.ranks[1].threads[1] = CpuSet({2});
    EXPECT_EQ(warnings_of({node}), "2 OpenMP threads of rank 1 share 1 core (CPU 2).");
}

TEST(PlacementChecks, UnboundRanksAndRanksAcrossNumaDomains) {
    EXPECT_EQ(warnings_of(two_socket_node(), "0-15 0-15"),
              "ranks 0-1 are unbound, and may move among all 8 cores.");
    EXPECT_EQ(warnings_of(two_socket_node(), "0-2 3-5"),
              "rank 1 lies across NUMA domains, so some memory is far from some threads.");
}

TEST(PlacementChecks, RanksThatCrowdANumaDomainButNotForItsGpu) {
    EXPECT_EQ(warnings_of(two_socket_node(), "0 1"),
              "ranks 0-1 crowd a NUMA domain while another has room.");
    EXPECT_EQ(warnings_of(two_socket_node(pci_device(1, nvidia_card)), "0:0 1:0"), "");
}

TEST(PlacementChecks, FarAndIdleGpus) {
    const NodeTopology machine = four_cards_of(nvidia_card);
    EXPECT_EQ(warnings_of(machine, "0-1:2 2-3:3 4-5:0 6-7:1"), "");
    EXPECT_EQ(warnings_of(machine, "0-1:0 2-3:3 4-5:2 6-7:1"),
              "ranks 0,2 have a far GPU, where a near one is possible.");
    EXPECT_EQ(warnings_of(machine, "0-1:2 2-3:2 4-5:0 6-7:1"),
              "GPU 3 is idle: no rank may use it.");
    EXPECT_EQ(warnings_of(two_socket_node(pci_device(1, nvidia_card)), "0-3:0 4-7:0"), "");
}

TEST(PlacementChecks, FarNetworkCards) {
    const std::string second = pci_device(2, infiniband_card, {"mlx5_1"});
    InspectedNode node =
        running(two_socket_node(pci_device(1, infiniband_card, {"mlx5_0"}), second), "0 4");
    node.ranks[0].network_cards = {"mlx5_0"};
    node.ranks[1].network_cards = {"mlx5_0", "mlx5_1"};
    EXPECT_EQ(warnings_of({node}), "");
    node.ranks[1].network_cards = {"mlx5_0"};
    EXPECT_EQ(warnings_of({node}),
              "rank 1 is told to use the far network card mlx5_0, though mlx5_1 is beside it.");

    node = running(two_socket_node("", second), "0-1");
    EXPECT_EQ(warnings_of({node}), "");
    EXPECT_EQ(warnings_of({node, node}),
              "the network card mlx5_1 is far from every rank, while its own socket is idle.");
}

// One or two ranks for each NUMA domain or GPU, or one for each core, where `bind` puts them.
TEST(PlacementChecks, RaiseNoAlarmOnRecordedMachines) {
    if (shared_files("hwloc").empty())
        GTEST_SKIP() << "the recorded machines are not here";
    for (const auto &path : shared_files("hwloc")) {
        const NodeTopology machine = NodeTopology::from_xml(path);
        const InspectedNode empty = running(machine, "");
        std::set<int> domains;
        for (const LocatedCore &core : empty.cores)
            domains.insert(core.location.part("numa"));
        const int few = empty.gpus.empty() ? count_of(domains) : count_of(empty.gpus);
        for (const int ranks : {few, 2 * few, count_of(empty.cores)}) {
            InspectedNode node = empty;
            for (const Share &share : node_shares(machine, node.gpus, {ranks})) {
                node.ranks.push_back({count_of(node.ranks), share.cores.threads(), {}, share.gpus});
                for (const Core &core : share.cores.cores)
                    node.ranks.back().threads.push_back(core.threads);
            }
            EXPECT_EQ(warnings_of({node, node}), "") << ranks << " on " << path;
        }
    }
}

TEST(LaunchPicture, DrawsNodesThatLookAlikeOnce) {
    const InspectedNode node = running(four_cards_of(nvidia_card), "0-1:2 1-2:3 6:0");
    const std::string picture = launch_picture({node, node});
    for (const char *text : {"n, and 1 node like it\n", "[a*b.]  GPU 2,3\n", "[..c.]  GPU 0,1\n"})
        EXPECT_NE(picture.find(text), std::string::npos) << text << picture;
}

} // namespace
} // namespace radixrank
