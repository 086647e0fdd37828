#include "core/network/network.hpp"

#include "core/network/routes.hpp"
#include "tool/machine/cluster.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// The hierarchy of one rank on each host, and the hosts in the order of their slots.
std::string levels_of(const SwitchTiers &tiers, int nodes) {
    Cluster cluster({Hierarchy::parse("*,1"), {}, nodes, {}});
    cluster.add_switches(tiers);
    const std::string levels = describe(cluster.layout().levels());
    return levels.substr(0, levels.rfind(',')) +
           (nodes <= 8 ? " " + join(cluster.node_order(), "") : "");
}

std::string levels_in(const std::string &path, const std::string &list) {
    const auto hosts = expand_hosts(list);
    return levels_of(Network::read(path).tiers_of(hosts), count_of(hosts));
}

std::string levels_of(const std::string &text, const std::string &list = "n[0-7]") {
    const Scratch scratch;
    return levels_in(scratch.file("topology", text), list);
}

TEST(Network, EveryFormOfSlurmsAgrees) {
    for (const char *text :
         {"SwitchName=s0 Nodes=n[0,4]\nSwitchName=s1 Nodes=n[1,5]\nSwitchName=s2 "
          "Nodes=n[2,6]\nSwitchName=s3 Nodes=n[3,7]\n"
          "SwitchName=m0 Switches=s[0-1]\nSwitchName=m1 Switches=s[2-3]\nSwitchName=top "
          "Switches=m[0-1]",
          "\xef\xbb\xbf# blocks\r\nblockname = b0 NODES=N0.example, n4\r\nBlockName=b1 \\\r\n "
          "Nodes=n[1,5] # two\r\n\r\n"
          "BlockName=b2 Nodes=n[2,6]\r\nBlockName=b3 Nodes=n[3,7]\r\nBlockSizes=2,4\r\n",
          "---\n- topology: none\n  flat: true\n- topology: other\n  block:\n    blocks: []\n"
          "- topology: ours\n  cluster_default: True\n  block:\n    block_sizes: [2, 4]\n    "
          "blocks:\n"
          "    - {block: a, nodes: 'n[0,4]'}\n    - {block: b, nodes: 'n1,n5'}\n    - block: c\n   "
          "   nodes: n[2,6]\n"
          "    - block: d\n      nodes: n[3,7]\n",
          "- topology: t\n  tree:\n    switches:\n    - switch: m0\n      children: s[0-1]\n    - "
          "{switch: m1, children: 's2,s3'}\n"
          "    - {switch: s0, nodes: 'n[0,4]'}\n    - {switch: s1, nodes: 'n[1,5]'}\n    - "
          "{switch: s2, nodes: 'n[2,6]'}\n"
          "    - {switch: s3, nodes: 'n[3,7]'}\n"})
        EXPECT_EQ(levels_of(text), "switch2:2,switch:2,node:2 04152637") << text;

    std::vector<std::string> addresses;
    for (int node = 0; node < 8; node++)
        addresses.push_back("top.m" + std::to_string(node % 4 / 2) + ".s" +
                            std::to_string(node % 4) + ".n.example switch.switch.switch.node");
    EXPECT_EQ(levels_of(tiers_from_addresses(addresses), 8), "switch2:2,switch:2,node:2 04152637");
    addresses[3] = "n3 node";
    EXPECT_TRUE(tiers_from_addresses(addresses).empty());
}

TEST(Network, OnlySwitchesThatDivideTheJobCount) {
    const std::string text =
        "SwitchName=a Nodes=n[0-2]\nSwitchName=b Nodes=n[3-5]\nSwitchName=t Switches=a,b";
    EXPECT_EQ(levels_of(text, "n[0-2]"), "node:3 012");
    EXPECT_EQ(levels_of(text, "n0,n3"), "node:2 01");
    EXPECT_EQ(levels_of(text, "n3,n0,n4"), "switch:2,node:2 021");
}

TEST(Network, FaultsNameTheLineAndTheCause) {
    const std::pair<const char *, const char *> cases[] = {
        {"SwitchName=a Switches=b\nSwitchName=b Switches=a\n",
         "topology:1: the switch 'a' is below itself"},
        {"\nSwitchName=a Switches=c\n", "topology:2: there is no switch 'c'"},
        {"SwitchName=a Nodes=n0\nSwitchName=a Nodes=n1\n", "topology:2: 'a' is defined twice"},
        {"SwitchName=a Nodez=n0\n", "topology:1: cannot read 'nodez=n0'"},
        {"SwitchName=a Nodes=n[3-1]\n", "topology:1: '3-1' is not a range"},
        {"SwitchName=a Nodes=n[0-3]\n", "topology: the host 'n4' is not in this network"},
        {"BlockName=a Nodes=n0\nBlockSizes=2,3\n", "'3' cannot be a block size"},
        {"# nothing\n", "there is no switch or block"},
        {"- topology: t\n  tree:\n    switches: 3\n", "topology:3: expected a list"},
        {"- topology: t\n  tree: {\n", "topology:3: "},
        {"CA 1 1 0x1 4x QDR - SW 5 x 0x5 ( 'n0' - 's' )\n",
         "topology:1: this line is not as ibnetdiscover"}};
    for (const auto &item : cases)
        EXPECT_REFUSED(levels_of(item.first), item.second);
}

const char *const fabric =
    "Switch 4 \"S-000000000000000a\" # \"leaf # 1\" base port 0 lid 10 lmc 0\n"
    "[1] \"H-0001\"[1](1) # \"n0 HCA-1\" lid 1 4xQDR\n"
    "[2] \"S-000b\"[2] # \"leaf 2\" lid 11 4xSDR\n\n"
    "Ca 2 \"H-0002\" # \"n1 mlx5_0\"\n"
    "[1](2) \"S-000b\"[1] # lid 2 lmc 0 \"leaf 2\" lid 11 4xQDR\n";

TEST(Routes, FollowTheTablesOrSayWhereTheyFail) {
    const Scratch scratch;
    const Network network = Network::read(scratch.file("fabric", fabric));
    const auto routes_by = [&](const std::string &first, const std::string &second) {
        const std::string text =
            "Unicast lids [0x0-0xb] of switch Lid 10 guid 0x0a (leaf):\n" + first +
            "Unicast lids [0x0-0xb] of switch Lid 11 guid 0x0b (leaf):\n" + second;
        return Routes::of(network, {"n0", "n1"}, scratch.file("tables", text));
    };
    const Routes routes = routes_by("0x0001 001\n0x0002 002\n", "0x0001 002\n0x0002 001 : (n1)\n");
    std::vector<double> slownesses;
    routes.walk(1, 0, [&](int link) { slownesses.push_back(routes.slownesses[link]); });
    EXPECT_EQ(slownesses, (std::vector<double>{1, 4, 1}));
    EXPECT_REFUSED(
        routes_by("0x0001 001\n", "0x0001 002\n"),
        "tables:1: there is no route from n0 to n1: the switch 'leaf # 1' has no way on for LID 2");
    EXPECT_REFUSED(routes_by("0x0001 002\n", "0x0001 002\n"), "is in a loop");
    EXPECT_REFUSED(routes_by("0x0001 one\n", ""), "tables:2: this line is not as ibroute");
}

int count_switches(const Network &network) {
    return static_cast<int>(std::count_if(network.devices.begin(), network.devices.end(),
                                          [](const auto &device) { return device.is_switch; }));
}

TEST(Network, RecordedClusters) {
    if (shared_files("ib").empty())
        GTEST_SKIP() << "the recorded networks are not here";
    EXPECT_EQ(levels_in(shared_path("slurm/curc-janus.conf"), "node[01-17][01-80]"),
              "switch:77,node:18");
    EXPECT_EQ(levels_in(shared_path("slurm/nstda-tara.conf"), "tara-c-[001-006],tara-m-[001-002]"),
              "switch:3,node:4 01234567");
    EXPECT_EQ(levels_in(shared_path("slurm/topograph-block.conf"), "srv[1-6][1-2]0[1-8]"),
              "switch3:3,switch2:2,switch:2,node:8");
    for (const auto &[name, switches, ports] : {std::tuple{"avakas/ibnetdiscover-p.txt", 25, 281},
                                                {"plafrim/ibnetdiscover-p.txt", 9, 125},
                                                {"dgx-ndr/ibnetdiscover.txt", 40, 582}}) {
        const Network network = Network::read(shared_path("ib/") + name);
        EXPECT_EQ(std::pair(count_switches(network), count_of(network.devices)),
                  std::pair(switches, switches + ports))
            << name;
    }
    for (const auto &[name, list] :
         {std::pair<std::string, std::string>{"ib/avakas", "node[001-264]"},
          {"ib/plafrim", "fourmi[001-029,062-068],bonobo002"}}) {
        const Routes routes = Routes::of(Network::read(shared_path(name + "/ibnetdiscover-p.txt")),
                                         expand_hosts(list), shared_path(name + "/ibroute"));
        int hops = 0;
        routes.walk(0, routes.nodes() - 1, [&](int) { hops++; });
        EXPECT_GE(hops, 3) << name;
    }
}

} // namespace
} // namespace radixrank
