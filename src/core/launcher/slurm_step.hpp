// What Slurm tells a task beyond the table of launchers, in notations of its own.
#pragma once

#include "core/base/variables.hpp"

#include <vector>

namespace radixrank {

struct SlurmStep {
    explicit SlurmStep(const Variables &variables);

    std::string node_name;       // it need not be the host's
    std::string switch_address;  // as in core/network/tiers.hpp; may be empty
    std::vector<int> bound_cpus; // of all the step's tasks on this node; empty if they are unbound
    int cpus_on_node = 0;        // cores or threads
    // How many CPUs the masks have room for, if they are written as Slurm writes those that it has
    // chosen: 0x00FF,0xFF00. Else 0. Nothing else tells them from a user's list.
    int width_of_own_masks = 0;
};

// 0 if Slurm does not say.
int slurm_tasks_on_node(const Variables &variables);

bool slurm_binds_gpus(const Variables &variables);

} // namespace radixrank
