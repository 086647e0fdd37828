#include "core/topology/gpu.hpp"

#include "unit/invented_nodes.hpp"

namespace radixrank {
namespace {

// Each usable GPU as ID@SOCKET.
std::string usable(const NodeTopology &machine, const Variables &variables = {}) {
    return join(usable_gpus(machine.gpu_inventory(), variables), " ", [](const Gpu &gpu) {
        return gpu.id + "@" +
               (gpu.near.empty() ? "?" : std::to_string(gpu.location.part("socket")));
    });
}

TEST(GpuCount, ConsoleChipsAreNoGpus) {
    const std::string consoles = pci_device(1, "0300 [1a03:2000]") +
                                 pci_device(2, "0300 [1002:515e]") +
                                 pci_device(3, "0300 [8086:a780]");
    EXPECT_EQ(usable(two_socket_node(consoles)), "");
    EXPECT_EQ(usable(two_socket_node(consoles, pci_device(4, amd_card))), "0@1");
    EXPECT_EQ(usable(two_socket_node(consoles, pci_device(4, "0300 [1002:66a1]", {"rsmi0"}))),
              "0@1");
}

TEST(GpuCount, PartitionsAndTilesAreDevices) {
    EXPECT_EQ(usable(two_socket_node(pci_device(1, amd_card, {"rsmi3", "rsmi4", "rsmi5"}),
                                     pci_device(2, amd_card, {"rsmi0", "rsmi1", "rsmi2"}))),
              "0@1 1@1 2@1 3@0 4@0 5@0");
    const NodeTopology intel =
        two_socket_node(pci_device(1, intel_card), pci_device(2, intel_card));
    EXPECT_EQ(usable(intel), "0@0 1@0 2@1 3@1");
    EXPECT_EQ(usable(intel, {{"ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE"}}), "0@0 1@1");
    EXPECT_EQ(usable(intel, {{"ZE_AFFINITY_MASK", "1.1,0.0,0.2"}}), "1.1@1 0.0@0");
    EXPECT_EQ(
        usable(intel, {{"ZE_AFFINITY_MASK", "1,2"}, {"ONEAPI_DEVICE_SELECTOR", "level_zero:1"}}),
        "2@1");
}

TEST(GpuVisibility, NvidiasListEndsAtABadEntry) {
    const NodeTopology machine = four_cards_of(nvidia_card);
    for (const auto &[list, expected] : Variables{{"3,0", "3@0 0@1"},
                                                  {"1,-1,2", "1@1"},
                                                  {"2,4,0", "2@0"},
                                                  {"2,2", "2@0"},
                                                  {"", ""},
                                                  {"NoDevFiles", ""},
                                                  {"MIG-a1,MIG-b2", "MIG-a1@? MIG-b2@?"}})
        EXPECT_EQ(usable(machine, {{"CUDA_VISIBLE_DEVICES", list}}), expected) << list;
}

TEST(GpuVisibility, HipNarrowsRocrsList) {
    const NodeTopology machine = four_cards_of(amd_card);
    for (const char *inner :
         {"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"}) {
        EXPECT_EQ(usable(machine, {{"ROCR_VISIBLE_DEVICES", "1,3"}, {inner, "1"}}), "3@0");
        EXPECT_EQ(usable(machine, {{"ROCR_VISIBLE_DEVICES", "1,3"}, {inner, "1,3"}}), "1@1 3@0");
        EXPECT_EQ(usable(machine, {{inner, "2"}}), "2@0");
    }
}

TEST(GpuVisibility, SlurmsNumbersAreTheNodes) {
    const NodeTopology machine = four_cards_of(nvidia_card);
    EXPECT_EQ(usable(machine, {{"SLURM_STEP_GPUS", "1,2"}}), "1@1 2@0");
    EXPECT_EQ(usable(machine, {{"SLURM_JOB_GPUS", "1,2"}, {"SLURM_STEP_GPUS", "2"}}), "2@0");
    EXPECT_EQ(usable(machine, {{"SLURM_STEP_GPUS", "1,2"}, {"CUDA_VISIBLE_DEVICES", "0,1"}}),
              "0@1 1@0");
    EXPECT_EQ(usable(machine, {{"SLURM_STEP_GPUS", "2,3"}, {"CUDA_VISIBLE_DEVICES", "0,1,2,3"}}),
              "2@0 3@0");
}

TEST(GpuVisibility, SlurmNumbersIntelsCardsAndNotTheirTiles) {
    const NodeTopology machine = four_cards_of(intel_card);
    EXPECT_EQ(usable(machine, {{"SLURM_STEP_GPUS", "1,2"}}), "2@1 3@1 4@0 5@0");
    const auto shared_out = [&](const char *mask, const char *hierarchy = "FLAT") {
        return join(
            gpus_to_share_out(machine.gpu_inventory(), {{"SLURM_STEP_GPUS", "1,2"},
                                                        {"ZE_AFFINITY_MASK", mask},
                                                        {"ZE_FLAT_DEVICE_HIERARCHY", hierarchy}}),
            " ", [](const Gpu &gpu) { return gpu.id + "=" + gpu.name; });
    };
    EXPECT_EQ(shared_out("1,2"), "2=2 3=3 4=4 5=5");
    EXPECT_EQ(shared_out("0,1"), "0=2 1=3 2=4 3=5"); // in a cgroup
    EXPECT_EQ(shared_out("5"), "5=5");
    EXPECT_EQ(shared_out("1,2", "COMPOSITE"), "1=2 2=4");
}

TEST(GpuVisibility, NoGpuOutsideSlurmsGrantIsEverUsable) {
    const GpuInventory inventory = four_cards_of(nvidia_card).gpu_inventory();
    std::mt19937 random(5);
    const auto some = [&] {
        Ints numbers = sequence(4);
        std::shuffle(numbers.begin(), numbers.end(), random);
        numbers.resize(1 + random() % 4);
        return numbers;
    };
    for (int trial = 0; trial < 500; trial++) {
        const Ints granted = some();
        for (const Gpu &gpu : usable_gpus(inventory, {{"SLURM_STEP_GPUS", join(granted, ",")},
                                                      {"CUDA_VISIBLE_DEVICES", join(some(), ",")}}))
            ASSERT_TRUE(contains(granted, std::stoi(gpu.name)));
    }
}

// This host, with invented hardware and the files of an invented driver.
class GpuDriver : public testing::Test {
protected:
    void write(const std::string &path, const std::string &text = "") const {
        std::filesystem::create_directories(std::filesystem::path(root_.path(path)).parent_path());
        root_.file(path, text);
    }

    std::string found(const std::string &card, const Variables &variables = {}) const {
        const SetVariables hardware(Variables{
            {"HWLOC_XMLFILE",
             root_.file("node.xml", two_socket_xml(pci_device(1, card), pci_device(2, card)))}});
        const NodeTopology machine = NodeTopology::this_host(true);
        const SetVariables files(Variables{{"HWLOC_FSROOT", root_.path("")}});
        return usable(machine, variables);
    }

private:
    Scratch root_;
};

TEST_F(GpuDriver, NvidiaNamesTheGpusThatACgroupLeaves) {
    write("proc/driver/nvidia/gpus/0000:11:00.0/information",
          "GPU UUID: \t GPU-aa11\nDevice Minor: \t 1\n");
    write("proc/driver/nvidia/gpus/0000:12:00.0/information",
          "GPU UUID: \t GPU-bb22\nDevice Minor: \t 0\n");
    write("dev/nvidiactl");
    write("dev/nvidia0");
    EXPECT_EQ(found(nvidia_card), "GPU-bb22@1");
    EXPECT_EQ(found(nvidia_card, {{"CUDA_VISIBLE_DEVICES", "0"}, {"SLURM_STEP_GPUS", "1"}}), "0@1");
    EXPECT_EQ(found(nvidia_card, {{"CUDA_VISIBLE_DEVICES", "GPU-aa11"}}), "");
    write("dev/nvidia1");
    EXPECT_EQ(found(nvidia_card, {{"CUDA_VISIBLE_DEVICES", "GPU-bb,GPU-AA11"}}),
              "GPU-bb@1 GPU-AA11@0");
    EXPECT_EQ(found(nvidia_card, {{"CUDA_VISIBLE_DEVICES", "MIG-GPU-bb22/1/0,MIG-GPU-bb22/2/0"}}),
              "MIG-GPU-bb22/1/0@1 MIG-GPU-bb22/2/0@1");
}

TEST_F(GpuDriver, AmdGivesPartitionsInTheRuntimesOrder) {
    const std::string nodes = "sys/class/kfd/kfd/topology/nodes/";
    write(nodes + "0/properties", "simd_count 0\n");
    for (const int node : {1, 2, 3, 4}) {
        const std::string minor = std::to_string(127 + node);
        write(nodes + std::to_string(node) + "/properties",
              "simd_count 304\ndrm_render_minor " + minor + "\nlocation_id " +
                  std::to_string(node < 3 ? 0x1200 : 0x1100) + "\n");
        write("dev/dri/renderD" + minor);
    }
    EXPECT_EQ(found(amd_card), "0@1 1@1 2@0 3@0");
}

TEST_F(GpuDriver, IntelsTilesAreThoseOfTheCardsThatCanBeOpened) {
    write("sys/class/drm/renderD128/device/uevent", "PCI_SLOT_NAME=0000:11:00.0\n");
    write("sys/class/drm/renderD129/device/uevent", "PCI_SLOT_NAME=0000:12:00.0\n");
    write("dev/dri/renderD129");
    EXPECT_EQ(found(intel_card), "0@1 1@1");
}

TEST(GpuRestriction, InnerVariablesCannotHideTheGivenGpus) {
    const SetVariables before({{"ROCR_VISIBLE_DEVICES", "2,3"},
                               {"HIP_VISIBLE_DEVICES", "1"},
                               {"ZE_AFFINITY_MASK", "0,1"},
                               {"ONEAPI_DEVICE_SELECTOR", "level_zero:1"}});
    restrict_process_to_gpus(Vendor::amd, "3");
    EXPECT_EQ(usable(four_cards_of(amd_card), gpu_variables_of_this_process()), "3@0");
    restrict_process_to_gpus(Vendor::amd, "0,3");
    EXPECT_EQ(usable(four_cards_of(amd_card), gpu_variables_of_this_process()), "0@1 3@0");
    restrict_process_to_gpus(Vendor::intel, "7");
    EXPECT_EQ(usable(four_cards_of(intel_card), gpu_variables_of_this_process()), "7@0");
}

} // namespace
} // namespace radixrank
