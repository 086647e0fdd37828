#include "core/topology/job_cpus.hpp"

#include "core/launcher/launched_rank.hpp"
#include "core/launcher/slurm_step.hpp"

namespace radixrank {

CpuSet cpus_of_job(const NodeTopology &machine, const CpuSet &masks, const Variables &variables) {
    if (variables.count(job_cpus_variable) != 0)
        return CpuSet::parse(variables.at(job_cpus_variable));
    const auto rank = LaunchedRank::of(variables);
    if (rank && rank->launcher == &srun()) {
        const SlurmStep step(variables);
        if (step.bound_cpus.empty())
            return masks;
        // Slurm's CPUs may be cores or threads, which is no doubt only if a cgroup holds that many.
        const int all = machine.has_forbidden_threads() ? count_of(machine.cores())
                                                        : machine.usable_threads().size();
        return step.cpus_on_node >= all ? machine.usable_threads()
                                        : CpuSet(step.bound_cpus) |= masks;
    }
    const CpuSet wider = rank && rank->is_bound
                             ? CpuSet::of_thread(RankAncestors::of_this_process().launcher)
                             : CpuSet();
    return wider.empty() ? masks : wider;
}

} // namespace radixrank
