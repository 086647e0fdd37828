// A random machine of groups, leaves and nodes reads the same from every description of it.
#include "core/network/network_source.hpp"
#include "core/topology/detect.hpp"
#include "unit/helpers.hpp"

#include <array>

namespace radixrank {
namespace {

// Leaves are numbered through all groups, and nodes through all leaves.
struct GroupedMachine {
    int groups = 0;
    int leaves_in_group = 0;
    int nodes_on_leaf = 0;

    int leaves() const { return groups * leaves_in_group; }
    int leaf_of(int node) const { return node / nodes_on_leaf; }
    int group_of(int node) const { return leaf_of(node) / leaves_in_group; }

    std::string stem(int leaf) const {
        return "g" + std::to_string(leaf / leaves_in_group) + "l" + std::to_string(leaf) + "n";
    }
    std::string host(int node) const {
        return stem(leaf_of(node)) + std::to_string(node % nodes_on_leaf);
    }

    // `form` once for each leaf, or each group: <N> is its number, and <LIST> what is under it.
    std::string for_leaves(const std::string &form) const {
        return join(sequence(leaves()), "", [&](int leaf) {
            return filled(form, leaf, stem(leaf) + range(0, nodes_on_leaf));
        });
    }
    std::string for_groups(const std::string &form) const {
        return join(sequence(groups), "", [&](int group) {
            return filled(form, group, "s" + range(group * leaves_in_group, leaves_in_group));
        });
    }

    static std::string range(int first, int count) {
        return "[" + std::to_string(first) + "-" + std::to_string(first + count - 1) + "]";
    }
    static std::string filled(const std::string &form, int number, const std::string &list) {
        return replaced(replaced(form, "<N>", std::to_string(number)), "<LIST>", list);
    }
};

// Each group has two spines, which join those of the others directly, or else through a core.
std::string fabric_of(const GroupedMachine &machine, bool is_dragonfly) {
    std::string text;
    int port = 0;
    const auto cable = [&](const std::string &kind, int from, const std::string &name, int to) {
        const auto end = [&](int id) {
            return " " + std::to_string(id) + " " + std::to_string(++port) + " 0x" +
                   std::to_string(id);
        };
        text += kind + end(from) + " 4x HDR - SW" + end(to) + " ( '" + name + "' - 'switch' )\n";
    };
    for (int node = 0; node < machine.leaves() * machine.nodes_on_leaf; node++)
        cable("CA", 1000 + node, machine.host(node) + " HCA-1", 100 + machine.leaf_of(node));
    for (int spine = 0; spine < 2 * machine.groups; spine++) {
        for (int leaf = 0; leaf < machine.leaves_in_group; leaf++)
            cable("SW", 10 + spine, "spine", 100 + spine / 2 * machine.leaves_in_group + leaf);
        for (int other = spine + 2; is_dragonfly && other < 2 * machine.groups; other += 2)
            cable("SW", 10 + spine, "spine", 10 + other);
        if (!is_dragonfly)
            cable("SW", 10 + spine, "spine", 1);
    }
    return text;
}

// These show both tiers.
Words files_with_groups(const GroupedMachine &machine) {
    const std::string leaves = machine.for_leaves("SwitchName=s<N> Nodes=<LIST>\n");
    const std::string groups = machine.for_groups("SwitchName=g<N> Switches=<LIST>\n");
    const std::string leaf_size = std::to_string(machine.nodes_on_leaf);
    const std::string group_size = std::to_string(machine.nodes_on_leaf * machine.leaves_in_group);
    return {
        leaves + groups,
        "SwitchName=top Switches=g" + GroupedMachine::range(0, machine.groups) + "\n" + groups +
            leaves,
        groups + "include leaves.conf # beside this file\n",
        "\xef\xbb\xbf" +
            machine.for_leaves("switchname = s<N>\\\r\n\tNODES=\"<LIST>\" LinkSpeed=10k\r\n\r\n") +
            groups,
        machine.for_leaves("SwitchName=s<N> Level=0 LinkSpeed=1 Nodes=<LIST>\n") +
            machine.for_groups("SwitchName=g<N> Level=1 LinkSpeed=1 Nodes=all Switches=<LIST>\n"),
        machine.for_leaves("BlockName=rack/<N> Nodes=<LIST>\n") + "BlockSizes=" + leaf_size + "," +
            group_size,
        machine.for_leaves("BlockName=s<N> BlockIndex=<N> Nodes=<LIST> BlockSize=" + leaf_size +
                           "\n") +
            machine.for_groups(
                "AggregatedBlock=<LIST> BlockIndex=9 Nodes=all BlockSize=" + group_size + "\n"),
        "---\n- topology: t\n  flat: false\n  block: null\n  tree:\n    switches:\n" +
            machine.for_leaves("    - switch: s<N>\n      children:\n      nodes: <LIST>\n") +
            machine.for_groups("    - {switch: g<N>, children: ['<LIST>']}\n"),
        "- topology: other\n  flat: true\n- topology: t\n  cluster_default: true\n  block:\n    "
        "block_sizes: [" +
            leaf_size + ", " + group_size + "]\n    blocks:\n" +
            machine.for_leaves("    - block: b<N>\n      nodes: <LIST>\n"),
        fabric_of(machine, false),
        fabric_of(machine, true)};
}

Words files_with_leaves_alone(const GroupedMachine &machine) {
    const std::string length = std::to_string(machine.nodes_on_leaf);
    return {
        machine.for_leaves("SwitchName=s<N> Nodes=<LIST>\n"),
        machine.for_leaves("RingName=r<N> Nodes=<LIST>\n"),
        machine.for_leaves("RingName=r<N> Nodes=<LIST> RingSize=" + length + "\n"),
        machine.for_leaves("TorusName=t<N> Dims=4x1x1 Nodes=<LIST>\n  TorusName=t<N> "
                           "PlacementDims=2x1x1(2) Anchors=2\n"),
        "- ring:\n    rings:\n" + machine.for_leaves("    - {ring: r<N>, nodes: '<LIST>'}\n"),
        "- torus3d:\n    toruses:\n" +
            machine.for_leaves("    - {name: t<N>, dims: {x: 1, y: 2, z: 2}, nodes: '<LIST>'}\n")};
}

// What a job of one rank on each node makes of them.
std::string detected_with(const SwitchTiers &tiers) {
    std::vector<Position> positions(tiers.at(0).size());
    for (int node = 0; node < count_of(positions); node++)
        positions[node].node = node;
    const Placement launch = detect(positions, tiers).launch;
    return join(launch.layout.breaks(), "") + " " + join(launch.map.ranks_by_slot(), ",");
}

TEST(Network, EverySpellingOfARandomMachineReadsTheSame) {
    std::mt19937 random(16);
    const Scratch scratch;
    for (int trial = 0; trial < 12; trial++) {
        const auto draw = [&] { return 2 + static_cast<int>(random() % 3); };
        const GroupedMachine machine{
            .groups = draw(), .leaves_in_group = draw(), .nodes_on_leaf = draw()};
        Ints nodes = sequence(machine.leaves() * machine.nodes_on_leaf);
        std::shuffle(nodes.begin(), nodes.end(), random);
        nodes.resize(nodes.size() - random() % (nodes.size() - 4));
        Words hosts;
        Words slurm;
        Words slingshot;
        SwitchTiers truth(2);
        for (const int node : nodes) {
            const int group = truth[0].emplace_back(machine.group_of(node));
            const int leaf = truth[1].emplace_back(machine.leaf_of(node));
            hosts.push_back(random() % 2 == 0 ? machine.host(node)
                                              : upper(machine.host(node)) + ".example");
            slurm.push_back("g" + std::to_string(group) + ".s" + std::to_string(leaf) + "." +
                            hosts.back() + " switch.switch.node");
            const int address =
                (group * 128) << 11 | (leaf % machine.leaves_in_group * 8) << 6 | node % 64;
            std::array<char, 32> mac{};
            std::snprintf(mac.data(), mac.size(), "02:00:00:%02x:%02x:%02x", address >> 16,
                          address >> 8 & 255, address & 255);
            slingshot.emplace_back(mac.data());
        }
        const auto read = [&](const std::string &source) {
            return detected_with(read_network(source, hosts).tiers_of(hosts));
        };
        const std::string expected = detected_with(truth);
        scratch.file("leaves.conf", machine.for_leaves("SwitchName=s<N> Nodes=<LIST>\n"));
        for (const auto &text : files_with_groups(machine))
            EXPECT_EQ(read(scratch.file("network", text)), expected) << text;
        for (const auto &text : files_with_leaves_alone(machine))
            EXPECT_EQ(read(scratch.file("network", text)), detected_with({truth[1]})) << text;
        EXPECT_EQ(read("pattern:(g[0-9])(l[0-9]+)"), expected);
        EXPECT_EQ(detected_with(tiers_from_slurm(slurm)), expected);
        EXPECT_EQ(detected_with(tiers_from_slingshot(slingshot)), expected);
    }
}

} // namespace
} // namespace radixrank
