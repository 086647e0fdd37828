// A node's GPUs, and which of them a process may use.
#pragma once

#include "core/base/variables.hpp"
#include "core/topology/cpu_set.hpp"
#include "core/topology/location.hpp"

#include <optional>

namespace radixrank {

enum class Vendor { nvidia, amd, intel };

// What the vendor's runtime counts as one device: a card, or a partition or tile of one.
struct Gpu {
    Vendor vendor = Vendor::nvidia;
    Location location;                  // of the cores that it is closest to
    std::string id;                     // what selects it in the vendor's variable
    std::vector<double> distances = {}; // to each GPU of its list, from 0 for itself to 1
    CpuSet near = {};                   // those cores; empty if that is not known
    std::string name = {};              // the same in every process of the node
};

struct GpuInventory {
    struct Device {
        Gpu gpu; // its id is a UUID, or empty
        int card = 0;
        bool is_reachable = true; // a device cgroup may hide it from the runtime
    };

    std::vector<Device> devices; // by their numbers on the node
    bool is_from_driver = false; // is_reachable is of this process, and not of whoever ran lstopo
};

// The variables that bear on which GPUs a process has; those that are not set are absent.
Variables gpu_variables_of_this_process();

// The variable that limits a process to some GPUs.
const char *visibility_variable(Vendor vendor);

// The GPUs that are both the job's and visible, in the runtime's order.
std::vector<Gpu> usable_gpus(const GpuInventory &inventory, const Variables &variables);

// The same before they are handed out. Slurm lists Intel's cards in a variable that counts tiles,
// and so hides some that the job has.
std::vector<Gpu> gpus_to_share_out(const GpuInventory &inventory, Variables variables);

// The job's, whether or not a process's variables hide some.
std::vector<Gpu> gpus_of_job(const GpuInventory &inventory, Variables variables);

// Sets the variables that leave this process the GPUs `ids`, a list with commas.
void restrict_process_to_gpus(Vendor vendor, const char *ids) noexcept;

std::string serialize_gpus(const std::vector<Gpu> &gpus);
std::vector<Gpu> deserialize_gpus(const std::string &bytes);

} // namespace radixrank
