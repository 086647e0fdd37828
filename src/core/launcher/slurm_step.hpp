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
    bool binds_gpus = false;     // each task then sees only its own
};

// 0 if Slurm does not say.
int slurm_tasks_on_node(const Variables &variables);

} // namespace radixrank
