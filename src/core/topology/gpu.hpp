// A node's GPUs.
#pragma once

#include "core/topology/location.hpp"

#include <string>
#include <vector>

namespace radixrank {

enum class Vendor { nvidia, amd, intel };

struct Gpu {
    Vendor vendor = Vendor::nvidia;
    Location location; // of the cores that it is closest to
    std::string id;    // what selects it in the vendor's variable: a UUID, or else its number
    std::vector<double> distances = {}; // to each GPU of the node, from 0 for itself to 1
};

// The variable that limits a process to some GPUs.
const char *visibility_variable(Vendor vendor);

// The GPUs that a job may use, with the ids that it must use. `visible` is the variable's value,
// and `granted` is Slurm's list of their numbers on the node; either may be empty.
std::vector<Gpu> usable_gpus(const std::vector<Gpu> &gpus, const std::string &visible,
                             const std::string &granted);

std::string serialize_gpus(const std::vector<Gpu> &gpus);
std::vector<Gpu> deserialize_gpus(const std::string &bytes);

} // namespace radixrank
