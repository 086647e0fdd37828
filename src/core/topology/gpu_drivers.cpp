#include "core/topology/gpu_drivers.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"

#include <cinttypes>
#include <cstdio>

#include <unistd.h>

namespace radixrank {
namespace {

// A device cgroup answers this too, and opening a GPU can take seconds.
bool may_open(const std::string &device) { return ::access(device.c_str(), R_OK | W_OK) == 0; }

// The rest of the line that starts with `key`.
std::string field_of(const std::string &text, const std::string &key) {
    for (const auto line : split(text, "\n"))
        if (starts_with(line, key))
            return std::string(trim(line.substr(key.size())));
    return "";
}

// From "0000:3b:00.0".
DriverGpu at_pci_address(const std::string &address) {
    char *end = nullptr;
    const int domain = static_cast<int>(std::strtol(address.c_str(), &end, 16));
    return {.pci_domain = domain,
            .pci_bus = *end ? static_cast<int>(std::strtol(end + 1, nullptr, 16)) : 0};
}

std::optional<std::vector<DriverGpu>> nvidia_gpus(const std::string &root) {
    const std::string folder = root + "/proc/driver/nvidia/gpus/";
    const auto addresses = names_starting_with(folder, "");
    // The device files of a node that has just started are made when CUDA first runs.
    if (addresses.empty() || !path_exists(root + "/dev/nvidiactl"))
        return std::nullopt;
    std::vector<DriverGpu> gpus;
    for (const auto &address : addresses) {
        const std::string text = read_system_file(folder + address + "/information");
        const std::string minor = field_of(text, "Device Minor:");
        if (!all_digits(minor))
            return std::nullopt;
        DriverGpu gpu = at_pci_address(address);
        // It is all question marks until the GPU has been used.
        if (const std::string uuid = field_of(text, "GPU UUID:");
            uuid.find('?') == std::string::npos)
            gpu.uuid = uuid;
        if (may_open(root + "/dev/nvidia" + minor))
            gpus.push_back(gpu);
    }
    return gpus;
}

std::optional<std::vector<DriverGpu>> amd_gpus(const std::string &root) {
    const std::string folder = root + "/sys/class/kfd/kfd/topology/nodes/";
    if (!path_exists(folder))
        return std::nullopt;
    std::vector<DriverGpu> gpus;
    for (int node = 0; path_exists(folder + std::to_string(node)); node++) {
        const std::string text = read_system_file(folder + std::to_string(node) + "/properties");
        const auto number = [&](const std::string &key) {
            return parse_unsigned(field_of(text, key + " "), UINT64_MAX).value_or(0);
        };
        if (number("simd_count") == 0 ||
            !may_open(root + "/dev/dri/renderD" + std::to_string(number("drm_render_minor"))))
            continue;
        std::array<char, 32> uuid = {};
        if (number("unique_id") != 0)
            std::snprintf(uuid.data(), uuid.size(), "GPU-%016" PRIx64, number("unique_id"));
        gpus.push_back({.pci_domain = static_cast<int>(number("domain")),
                        .pci_bus = static_cast<int>(number("location_id") >> 8),
                        .uuid = uuid.data()});
    }
    return gpus;
}

std::optional<std::vector<DriverGpu>> gpus_with_render_nodes(const std::string &root) {
    const std::string folder = root + "/sys/class/drm/";
    const auto nodes = names_starting_with(folder, "renderD");
    if (nodes.empty())
        return std::nullopt;
    std::vector<DriverGpu> gpus;
    for (const auto &node : nodes)
        if (may_open(root + "/dev/dri/" + node))
            gpus.push_back(at_pci_address(
                field_of(read_system_file(folder + node + "/device/uevent"), "PCI_SLOT_NAME=")));
    return gpus;
}

} // namespace

std::optional<std::vector<DriverGpu>> gpus_from_driver(Vendor vendor, const std::string &root) {
    return vendor == Vendor::nvidia ? nvidia_gpus(root)
           : vendor == Vendor::amd  ? amd_gpus(root)
                                    : gpus_with_render_nodes(root);
}

int gpus_to_choose_from() {
    std::optional<int> visible;
    for (const char *name : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                             "ZE_AFFINITY_MASK"})
        if (const auto list = variable(name))
            visible = std::min(visible.value_or(INT32_MAX), count_of(split(*list, ",")));
    if (visible)
        return *visible;
    int most = 0;
    for (const Vendor vendor : {Vendor::nvidia, Vendor::amd, Vendor::intel})
        if (const auto gpus = gpus_from_driver(vendor, ""))
            most = std::max(most, count_of(*gpus));
    return most;
}

} // namespace radixrank
