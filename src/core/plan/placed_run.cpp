#include "core/plan/placed_run.hpp"

#include "core/plan/report.hpp"

namespace radixrank {

PlacedRun PlacedRun::of(const Settings &settings, const Job &job) {
    const Report report = read_report(settings.placed);
    const int size = count_of(job.positions);
    if (report.placement.size() != size)
        throw Error("it is of " + counted(report.placement.size(), "rank") + ", and the job has " +
                        std::to_string(size) + ".",
                    "Unset it: only `radixrank run --via launcher` sets it.");
    const std::vector<int> ranks = report.launch().ranks_under(report.placement.map);
    Job as_launched = job;
    for (int process = 0; process < size; process++)
        as_launched.positions[process] = job.positions[ranks[process]];
    for (int slot = 0; slot < size && !job.cores.empty(); slot++) {
        const int rank = report.placement.map.ranks_by_slot()[slot];
        if (const std::string &wanted = report.processes[slot].cores;
            !CpuSet::parse(wanted).includes(CpuSet::parse(job.cores[rank]))) {
            say("warning: rank " + std::to_string(rank) + " was pinned to the CPUs " +
                printable(wanted) + ", and now runs on " + job.cores[rank] +
                ".\nA wrapper or the MPI binds it again. Turn that off, or use the preload.");
            break;
        }
    }
    const Placement launch = Machine::of(settings, as_launched).launch();
    return {.launch = launch, .map = map_with(ranks, launch)};
}

} // namespace radixrank
