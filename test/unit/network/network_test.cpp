#include "core/network/network.hpp"

#include "core/network/network_source.hpp"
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
    const auto hosts = HostList::parse(list).names();
    return levels_of(read_network(path, hosts).tiers_of(hosts), count_of(hosts));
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
          "BlockName=a Nodes=n0 ,n4\nBlockName=b Nodes=n[1,5] Switches=(null)\n"
          "BlockName=c Nodes=n[2,6]\nBlockName=d Nodes=n[3,7]\n",
          "# ours\n- {ring: {rings: [{ring: r, nodes: 'n[0-7]'}]}}\n"
          "- {Cluster_Default: yes, tree: ~, block: {blocks: [{block: a, nodes: [n0, n4]},\n"
          "   {block: b, nodes: [n1, n5]}, {block: c, nodes: [n2, n6]},\n"
          "   {block: d, nodes: [n3, n7]}]}}\n",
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
    EXPECT_EQ(levels_of(tiers_from_slurm(addresses), 8), "switch2:2,switch:2,node:2 04152637");
    addresses[3] = "n3 node";
    EXPECT_TRUE(tiers_from_slurm(addresses).empty());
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
        {"SwitchName=a Nodes=n[1-2\n", "topology:1: the brackets of 'n[1-2' do not pair up"},
        {"SwitchName=a Nodes=n[1-600000]\nSwitchName=b Nodes=m[1-999][1-999]\n",
         "topology:2: there are more than 1048576 names"},
        {"Include topology\n", "is included twice"},
        {"\nInclude absent.conf\n", "topology:2: the included"},
        {"Include /dev/zero\n", "is not a file"},
        {"- torus3d: {toruses: [{dims: {x: 9999, y: 9999, z: 9999}}]}\n",
         "topology:1: there are more than"},
        {"- torus3d: {toruses: [{dims: {x: 2, y: 2}}]}\n",
         "topology:1: 'dims' needs an x, a y and a z"},
        {"- torus3d: {toruses: [{dims: {x: 2, y: 2, z: 1}, nodes: 'n[0-7]'}]}\n",
         "'n4' lies outside the torus"},
        {"- torus3d: {toruses: [{dims: {x: 1, y: 1, z: 2},\n"
         "   regions: [{dims: {x: 1, y: 1, z: 1}, nodes: 'n[0-1]'}]}]}\n",
         "'n1' lies outside the torus"},
        {"- torus3d: {toruses: [{dims: {x: 2, y: 2, z: 1},\n"
         "   regions: [{anchor: {x: 2}, dims: {x: 1, y: 1, z: 1}, nodes: n0}]}]}\n",
         "'n0' lies outside the torus"},
        {"SwitchName=a Nodes=n0 LinkSpeed=fast\n", "topology:1: cannot read 'linkspeed=fast'"},
        {"SwitchName=a\nNodes=n[0-7]\n", "topology:2: this line names no switch"},
        {"- tree: {switches: [{nodes: n0}]}\n", "topology:1: this item has no 'switch'"},
        {"# nothing\n", "there is no switch or block"},
        {"- topology: t\n  tree:\n    switches: 3\n", "topology:3: expected a list"},
        {"- topology: t\n  tree: {\n", "topology:3: "},
        {"CA 1 1 0x1 4x QDR - SW 5 x 0x5 ( 'n0' - 's' )\n",
         "topology:1: this line is not as ibnetdiscover"}};
    for (const auto &item : cases)
        EXPECT_REFUSED(levels_of(item.first), item.second);
}

TEST(Network, NestingHasALimit) {
    const Scratch scratch;
    std::string chain;
    for (int i = 0; i < 102; i++) {
        const std::string next = "s" + std::to_string(i + 1);
        chain += "SwitchName=s" + std::to_string(i) + " Switches=" + next + "\n";
        scratch.file("s" + std::to_string(i), "Include " + next);
    }
    EXPECT_REFUSED(levels_of(chain + "SwitchName=s102 Nodes=n[0-7]"), "over 100 switches down");
    EXPECT_REFUSED(read_network(scratch.path("s0")), "more than 16 deep");
    EXPECT_REFUSED(levels_of(std::string(101, '[')), "its brackets nest too deeply");
}

TEST(Network, APathMayHoldAHashOrTheClustersName) {
    const Scratch scratch;
    scratch.file("east.conf", "SwitchName=a Nodes=n[0,2]\nSwitchName=b Nodes=n[1,3]\n");
    const std::string path = scratch.file("t#1", "Include %c.conf\n");
    setenv("SLURM_CLUSTER_NAME", "East", 1);
    EXPECT_EQ(levels_in(path, "n[0-3]"), "switch:2,node:2 0213");
    unsetenv("SLURM_CLUSTER_NAME");
    EXPECT_REFUSED(read_network(path), "Set SLURM_CLUSTER_NAME");
    EXPECT_REFUSED(read_network(path + "#racks"), "only a topology.yaml has topologies with names");
}

TEST(Network, AliasesCannotExpandWithoutLimit) {
    std::string text =
        "- tree:\n    switches:\n    - &a {switch: s, nodes: " + std::string(20000, 'n') + "}\n";
    for (int i = 0; i < 2000; i++)
        text += "    - *a\n";
    EXPECT_REFUSED(levels_of(text), "its aliases repeat too much");
}

TEST(Network, ANodeUnderTwoLeavesDoesNotMergeThem) {
    const std::string top = "SwitchName=t Switches=a,b\n";
    EXPECT_EQ(levels_of(top + "SwitchName=a Nodes=n[0,2,4]\nSwitchName=b Nodes=n[1,3-7]"),
              "switch:2,node:6 02134567");
    // Two rails, and a node that is on one of them only.
    EXPECT_EQ(levels_of("SwitchName=a Nodes=n[0,2,4]\nSwitchName=b Nodes=n[1,3,5,7]\n"
                        "SwitchName=c Nodes=n[0,2,4,6]\nSwitchName=d Nodes=n[1,3,5,7]"),
              "switch:2,node:4 02461357");
    Words addresses;
    for (const std::string leaves : {"s0", "s1", "s[0-1]", "s1"})
        addresses.push_back("t." + leaves + ".n switch.switch.node");
    EXPECT_EQ(levels_of(tiers_from_slurm(addresses), 4), "switch:2,node:3 0123");
}

TEST(Network, RingsAndToriAreInSlurmsAddressesToo) {
    EXPECT_EQ(
        levels_of(tiers_from_slurm({"a:0.n0 ring:position.node", "b:0.n1 ring:position.node",
                                    "a:1.n2 ring:position.node", "b:1:0:0.n3 torus:x:y:z.node"}),
                  4),
        "switch:2,node:2 0213");
}

TEST(Network, AnotherTopologyThanTheDefaultIsNeverTakenSilently) {
    const Scratch scratch;
    const std::string trees = "- {topology: odd, tree: {switches: [{switch: a, nodes: 'n[1,3]'}, "
                              "{switch: b, nodes: 'n[0,2]'}]}}\n"
                              "- {topology: low, ring: {rings: [{ring: a, nodes: 'n[0-1]'}, {ring: "
                              "b, nodes: 'n[2-3]'}]}}\n";
    const std::string path = scratch.file("t.yaml", trees);
    EXPECT_EQ(levels_in(path, "n[0-3]"), "switch:2,node:2 0213");
    EXPECT_EQ(levels_in(path + "#low", "n[0-3]"), "switch:2,node:2 0123");
    EXPECT_EQ(read_network(path).warning, "");
    EXPECT_REFUSED(levels_in(path + "#high", "n0"),
                   "there is no topology 'high'.\nIts topologies are odd, low.");
    EXPECT_REFUSED(levels_in(path, "n9"), "Its topologies are odd, low.");

    scratch.file("t.yaml", trees + "- {topology: plain, cluster_default: true, flat: true}\n");
    EXPECT_NE(read_network(path).warning.find("'plain' has no switches, so 'odd' is used"),
              std::string::npos);
    EXPECT_EQ(read_network(path + "#odd").warning, "");
    EXPECT_REFUSED(read_network(path + "#plain"), "'plain' has no switches");
}

TEST(Network, APatternTakesTheSwitchesFromTheNames) {
    const std::string hosts = "x41[08-09]c[0-1]s0b0n0,X4108c0s1b0n0.cm,x4109c1s1b0n0";
    EXPECT_EQ(levels_in("pattern:^(x[0-9]+)c", hosts), "switch:2,node:3 014235");
    EXPECT_EQ(levels_in("Pattern: x\\d{4}", hosts), "switch:2,node:3 014235");
    EXPECT_EQ(levels_in("pattern:(x\\d+)(c\\d)", hosts), "switch2:2,switch:2,node:2 041235");
    EXPECT_EQ(levels_in("pattern:\\.(rack.)", "n[1-2].rack[1-2]"), "switch:2,node:2 0213");
    EXPECT_EQ(levels_in("pattern:(x)?(r.)", "r[0-1]n[0-1]"), "switch:2,node:2 0123");
    EXPECT_EQ(levels_in("pattern:(a.)(b.)(c.)", "a[0-1]b[0-1]c[0-1]n[0-1]"),
              "switch3:2,switch2:2,switch:2,node:2");
    for (const auto &refused : std::vector<std::pair<std::string, std::string>>{
             {"pattern:^(y)", "the host 'x4108c0s0b0n0' is not in this network"},
             {"pattern:^(x4108)", "The pattern must match the name of every host"},
             {"pattern:(.)(.)(.)(.)(.)(.)(.)(.)(.)", "more than 8 pairs"},
             {"pattern:(x", "this is no regular expression"},
             {"pattern:", "from 1 to 200 characters"},
             {"pattern:(x*)*\\1", "cannot refer back"},
             {"pattern:(x{999}){999}", "repeats too much"},
             {"^(x[0-9]+)c", "write pattern: before it"}})
        EXPECT_REFUSED(levels_in(refused.first, hosts), refused.second);
}

TEST(Network, SlingshotsAddressesGiveGroupsAndSwitches) {
    // The first three nodes are in group 6: two on switches 0 and 1, and one on 2 and 3.
    Words addresses = {"02:00:00:00:30:72 02:00:00:00:30:33", "02:00:00:00:30:f2 02:00:00:00:30:b3",
                       "02:00:00:00:30:23 02:00:00:00:30:62", "02:00:00:08:30:72",
                       "00:40:a6:00:30:72 02:00:00:08:30:73"};
    EXPECT_EQ(levels_of(tiers_from_slingshot(addresses), 5), "switch2:2,switch:2,node:2 02134");
    EXPECT_EQ(tiers_from_slingshot({"02:00:00:00:30:32", "02:00:00:00:30:72", "02:00:00:00:38:32"}),
              (SwitchTiers{{0, 0, 1}, {0, 1, 2}}));
    for (const char *none : {"", "00:40:a6:00:30:72"}) {
        addresses.back() = none;
        EXPECT_TRUE(tiers_from_slingshot(addresses).empty());
    }
}

// By the second host, the links on its route from the first.
Ints hops_in(const std::string &text, const std::string &list) {
    const Scratch scratch;
    const Routes routes =
        Routes::of(read_network(scratch.file("t", text)), HostList::parse(list).names(), "");
    Ints hops(routes.nodes());
    for (int to = 0; to < routes.nodes(); to++)
        routes.walk(0, to, [&](int) { hops[to]++; });
    return hops;
}

TEST(Routes, JoinLeavesThatHaveNoCommonRoot) {
    EXPECT_EQ(hops_in("SwitchName=a Nodes=n[0-1]\nSwitchName=b Nodes=n2\nSwitchName=c Nodes=n3\n"
                      "SwitchName=t Switches=b,c",
                      "n[0-3]"),
              (Ints{0, 2, 5, 5}));
}

TEST(Routes, GoRoundRingsAndTori) {
    EXPECT_EQ(hops_in("RingName=a Nodes=n[0-6],n8\nRingName=b Nodes=n7", "n[0-8]"),
              (Ints{0, 3, 4, 5, 6, 5, 4, 4, 3}));
    const std::string torus = "- torus3d:\n    toruses:\n    - dims: {x: 4, y: 1, z: 2}\n      ";
    EXPECT_EQ(hops_in(torus + "nodes: n[0-7]", "n[0-7]"), (Ints{0, 3, 4, 3, 3, 4, 5, 4}));
    EXPECT_EQ(hops_in(torus + "regions:\n      - {dims: {x: 1, y: 1, z: 2}, nodes: 'n[0-1]'}\n"
                              "      - {anchor: {x: 2}, dims: {x: 2, y: 1, z: 2}, nodes: 'n[2-5]'}",
                      "n[0-5]"),
              (Ints{0, 3, 4, 3, 5, 4}));
}

// Of the links from n0 to n1.
std::vector<double> slownesses_in(const std::string &text) {
    const Scratch scratch;
    const Routes routes = Routes::of(read_network(scratch.file("t", text)), {"n0", "n1"}, "");
    std::vector<double> slownesses;
    routes.walk(0, 1, [&](int link) { slownesses.push_back(routes.slownesses[link]); });
    return slownesses;
}

TEST(Routes, HaveTheSpeedsThatTheFileGives) {
    const std::string leaves =
        "SwitchName=a Nodes=n0 LinkSpeed=2k\nSwitchName=b Nodes=n1 LinkSpeed=1024\n";
    EXPECT_EQ(slownesses_in(leaves), (std::vector<double>{1, 2, 2, 2}));
    EXPECT_EQ(slownesses_in(leaves + "SwitchName=t Switches=a,b LinkSpeed=512"),
              (std::vector<double>{1, 4, 4, 2}));
    EXPECT_GT(slownesses_in(leaves + "SwitchName=t Switches=a,b LinkSpeed=Unlimited")[0], 1e6);
}

TEST(Routes, StartAtAHostsFirstAdapter) {
    EXPECT_EQ(slownesses_in("CA 1 1 0x1 4x QDR - SW 9 1 0x9 ( 'n0 HCA-2' - 's' )\n"
                            "CA 2 1 0x2 4x DDR - SW 9 2 0x9 ( 'n0 HCA-1' - 's' )\n"
                            "CA 3 1 0x3 4x QDR - SW 9 3 0x9 ( 'n1 HCA-1' - 's' )\n"),
              (std::vector<double>{2, 1}));
}

TEST(Routes, SpreadOverEqualPaths) {
    const Scratch scratch;
    const auto links_used = [&](const std::string &text) {
        return Routes::of(read_network(scratch.file("t", text)), {"n0", "n1", "n2", "n3"}, "")
            .links();
    };
    // Each host has a link up and a link down, and so has each leaf to each spine.
    EXPECT_EQ(links_used("SwitchName=a Nodes=n[0-1]\nSwitchName=b Nodes=n[2-3]\n"
                         "SwitchName=x Switches=a,b\nSwitchName=y Switches=a,b\n"),
              8 + 8);
}

TEST(Network, ARingOfTwoHasOneCable) {
    const Scratch scratch;
    const Network ring = read_network(scratch.file("t", "RingName=r Nodes=n[0-1]"));
    EXPECT_EQ(ring.devices[0].links.size(), 2U); // to its host, and to the other cell
}

const char *const fabric =
    "Switch 4 \"S-000000000000000a\" # \"leaf # 1\" base port 0 lid 10 lmc 0\n"
    "[1] \"H-0001\"[1](1) # \"n0 HCA-1\" lid 1 4xQDR\n"
    "[2] \"S-000b\"[2] # \"leaf 2\" lid 11 4xSDR\n\n"
    "Ca 2 \"H-0002\" # \"n1 mlx5_0\"\n"
    "[1](2) \"S-000b\"[1] # lid 2 lmc 0 \"leaf 2\" lid 11 4xQDR\n";

TEST(Routes, FollowTheTablesOrSayWhereTheyFail) {
    const Scratch scratch;
    const Network network = read_network(scratch.file("fabric", fabric));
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
        const Network network = read_network(shared_path("ib/") + name);
        EXPECT_EQ(std::pair(count_switches(network), count_of(network.devices)),
                  std::pair(switches, switches + ports))
            << name;
    }
    for (const auto &[name, list] :
         {std::pair<std::string, std::string>{"ib/avakas", "node[001-264]"},
          {"ib/plafrim", "fourmi[001-029,062-068],bonobo002"}}) {
        const Routes routes =
            Routes::of(read_network(shared_path(name + "/ibnetdiscover-p.txt")),
                       HostList::parse(list).names(), shared_path(name + "/ibroute"));
        int hops = 0;
        routes.walk(0, routes.nodes() - 1, [&](int) { hops++; });
        EXPECT_GE(hops, 3) << name;
    }
}

} // namespace
} // namespace radixrank
