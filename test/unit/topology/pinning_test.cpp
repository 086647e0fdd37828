#include "core/topology/pinning.hpp"

#include "unit/invented_nodes.hpp"

namespace radixrank {
namespace {

const char *const whole_node = "0-15";

std::vector<PinnedProcess> bound_to(const Words &masks, int threads = 1) {
    std::vector<PinnedProcess> processes;
    for (const std::string &mask : masks)
        processes.push_back({.cpus = CpuSet::parse(mask), .threads = threads});
    return processes;
}

std::string spread_of(const std::vector<PinnedProcess> &processes, const Variables &variables = {},
                      const NodeTopology &machine = two_socket_node()) {
    return join(PinningRoom::on(machine, processes, variables).spread, " ",
                [](const CpuSet &cpus) { return cpus.text(); });
}

Variables srun_with(const std::string &masks, int cpus) {
    return {{"SLURM_LOCALID", "0"},
            {"SLURM_STEP_ID", "0"},
            {"SLURM_CPU_BIND_TYPE", "mask_cpu:"},
            {"SLURM_CPU_BIND_LIST", masks},
            {"SLURM_CPUS_ON_NODE", std::to_string(cpus)}};
}

TEST(Pinning, GivesUnboundProcessesEvenSharesOfTheirMask) {
    EXPECT_EQ(spread_of(bound_to(Words(4, whole_node))), "0-1,8-9 2-3,10-11 4-5,12-13 6-7,14-15");
    EXPECT_EQ(spread_of(bound_to({"2-3", "2-3"})), "2 3");
}

TEST(Pinning, KeepsThemOnTheSocketsThatTheyAreBoundTo) {
    EXPECT_EQ(spread_of(bound_to({"0-3", "4-7", "0-3", "4-7"})), "0-1 4-5 2-3 6-7");
}

TEST(Pinning, SpreadsAPartFilledNodeOnlyIfTheStepIsKnownToHaveIt) {
    const auto packed = bound_to({"0,8", "1,9"});
    EXPECT_EQ(spread_of(packed, srun_with("0x0101,0x0202", 16)), "0-3,8-11 4-7,12-15");
    EXPECT_EQ(spread_of(packed, srun_with("0x0101,0x0202", 4)), "");
    EXPECT_EQ(spread_of(packed, {{"OMPI_COMM_WORLD_LOCAL_RANK", "0"}, {"PRTE_LAUNCHED", "1"}}), "");
}

TEST(Pinning, LeavesUnboundProcessesOnANodeOfWhichTheJobHasAPart) {
    EXPECT_EQ(spread_of(bound_to(Words(2, whole_node)), {{"SLURM_CPUS_ON_NODE", "2"}}), "");
}

TEST(Pinning, LeavesRoomForThreads) {
    EXPECT_EQ(spread_of(bound_to(Words(2, whole_node), 8)), "0-3,8-11 4-7,12-15");
    EXPECT_EQ(spread_of(bound_to(Words(2, whole_node), 9)), "");
    EXPECT_EQ(spread_of(bound_to(Words(17, whole_node))), "");
    EXPECT_EQ(spread_of(bound_to({"0-5", "6"})), "");
    auto processes = bound_to(Words(2, whole_node));
    processes[1].places_own_threads = true;
    EXPECT_EQ(spread_of(processes), "");
}

TEST(Pinning, KeepsEachProcessBesideItsGpu) {
    const NodeTopology machine =
        two_socket_node(pci_device(0, nvidia_card), pci_device(1, nvidia_card));
    auto processes = bound_to(Words(2, whole_node));
    processes[0].gpus = processes[1].gpus = 1;
    processes[0].gpu_variables = {"CUDA_DEVICE_ORDER=PCI_BUS_ID", "CUDA_VISIBLE_DEVICES=1"};
    processes[1].gpu_variables = {"CUDA_DEVICE_ORDER=PCI_BUS_ID", "CUDA_VISIBLE_DEVICES=0"};
    EXPECT_EQ(spread_of(processes, {}, machine), "4-7,12-15 0-3,8-11");
    EXPECT_EQ(PinningRoom::on(machine, processes, {}).trade_groups, Ints({0, 1}));
    processes[1].gpu_variables.clear(); // it may take either
    EXPECT_EQ(spread_of(processes, {}, machine), "");
}

TEST(Pinning, LetsProcessesWithEqualSharesTradeThem) {
    EXPECT_EQ(
        PinningRoom::on(two_socket_node(), bound_to({"0", "1-2", "4", "5-6"}), {}).trade_groups,
        Ints({0, 1, 0, 1}));
}

TEST(Pinning, NeverOverlapsOrLeavesTheProcessesMasks) {
    std::mt19937 random(1);
    const NodeTopology machine = two_socket_node();
    int offers = 0;
    for (int trial = 0; trial < 300; trial++) {
        std::vector<PinnedProcess> processes(2 + random() % 6);
        CpuSet all;
        for (PinnedProcess &process : processes) {
            const auto first = random() % 16;
            process.cpus = CpuSet::parse(std::to_string(first) + "-" +
                                         std::to_string(first + random() % (16 - first)));
            process.threads = 1 + static_cast<int>(random() % 2);
            all |= process.cpus;
        }
        const auto spread = PinningRoom::on(machine, processes, {}).spread;
        offers += !spread.empty();
        CpuSet taken;
        for (std::size_t process = 0; process < spread.size(); process++) {
            EXPECT_TRUE(all.includes(spread[process]) && !taken.intersects(spread[process]));
            EXPECT_GE(spread[process].size(), processes[process].threads);
            taken |= spread[process];
        }
    }
    EXPECT_GT(offers, 100);
}

} // namespace
} // namespace radixrank
