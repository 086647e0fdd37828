// What the kernel's drivers say of a node's GPUs. Unlike the vendors' libraries, they are always
// there, and asking them starts no GPU runtime.
#pragma once

#include "core/topology/gpu.hpp"

namespace radixrank {

struct DriverGpu {
    int pci_domain = 0;
    int pci_bus = 0;
    std::string uuid = {};
};

// The devices that this process may open. AMD's are in the runtime's order, and a card comes once
// for each partition. Nothing if the driver does not say. `root` goes before /dev, /proc and /sys.
std::optional<std::vector<DriverGpu>> gpus_from_driver(Vendor vendor, const std::string &root);

// How many GPUs this process could choose from.
int gpus_to_choose_from();

} // namespace radixrank
