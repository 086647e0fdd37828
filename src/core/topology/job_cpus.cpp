#include "core/topology/job_cpus.hpp"

#include "core/launcher/launched_rank.hpp"
#include "core/launcher/named_cpus.hpp"
#include "core/launcher/slurm_step.hpp"

namespace radixrank {
namespace {

CpuSet cpus_of_step(const NodeTopology &machine, const CpuSet &masks, const SlurmStep &step) {
    if (step.bound_cpus.empty())
        return masks;
    const CpuSet usable = machine.usable_threads();
    // Slurm's CPUs may be cores or threads, which is no doubt only if a cgroup holds that many.
    const int all = machine.has_forbidden_threads() ? count_of(machine.cores()) : usable.size();
    const bool are_masks_slurms = step.width_of_own_masks >= usable.size();
    return are_masks_slurms && step.cpus_on_node >= all ? usable : CpuSet(step.bound_cpus) |= masks;
}

CpuSet cpus_meant_by(const NamedCpus &named, const NodeTopology &machine) {
    if (named.kind == NamedCpus::cpus)
        return CpuSet(named.numbers);
    CpuSet cpus;
    int logical_core = 0;
    int logical_thread = 0;
    for (const CpuSet &core : machine.cores()) {
        for (const int thread : core.ids()) {
            const int number = named.kind == NamedCpus::logical_cores     ? logical_core
                               : named.kind == NamedCpus::logical_threads ? logical_thread
                                                                          : thread;
            if (contains(named.numbers, number) != (named.kind == NamedCpus::excluded_cpus))
                cpus |= CpuSet({thread});
            logical_thread++;
        }
        logical_core++;
    }
    return cpus;
}

} // namespace

CpuSet cpus_of_job(const NodeTopology &machine, const CpuSet &masks, const Variables &variables) {
    if (variables.count(job_cpus_variable) != 0)
        return CpuSet::parse(variables.at(job_cpus_variable));
    const auto rank = LaunchedRank::of(variables);
    if (!rank)
        return masks;
    if (rank->launcher == &srun())
        return cpus_of_step(machine, masks, SlurmStep(variables));
    const RankAncestors ancestors = RankAncestors::of_this_process();
    const CpuSet wider = rank->is_bound ? CpuSet::of_thread(ancestors.launcher) : CpuSet();
    CpuSet cpus = wider.empty() ? masks : wider;
    // A list with none of them is one that the launcher has overruled.
    for (const NamedCpus &named :
         cpus_named_to(*rank->launcher, ancestors.launcher_options(), variables))
        if (const CpuSet meant = cpus_meant_by(named, machine); meant.intersects(cpus))
            cpus = cpus & meant;
    return cpus;
}

} // namespace radixrank
