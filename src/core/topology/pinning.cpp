#include "core/topology/pinning.hpp"

#include "core/base/bytes.hpp"
#include "core/base/permutation.hpp"
#include "core/launcher/launched_rank.hpp"
#include "core/launcher/slurm_step.hpp"
#include "core/topology/even_shares.hpp"
#include "core/topology/gpu_drivers.hpp"
#include "core/topology/job_cpus.hpp"
#include "core/topology/openmp.hpp"

namespace radixrank {
namespace {

using Processes = std::vector<PinnedProcess>;

// Only srun says that a step has more than its ranks are bound to. Under any other launcher, the
// rest may be another mpiexec's. Empty if the masks hold more than the batch system has granted.
CpuSet certain_cpus_of_job(const NodeTopology &machine, const Processes &processes,
                           const Variables &variables) {
    CpuSet cpus;
    for (const PinnedProcess &process : processes)
        cpus |= process.cpus;
    if (const auto rank = LaunchedRank::of(variables);
        rank && rank->launcher == &srun() && variables.count(job_cpus_variable) == 0)
        cpus |= cpus_of_job(machine, cpus, variables);
    const int granted = SlurmStep(variables).cpus_on_node;
    return granted > 0 && granted < count_of(machine.limited_to(cpus).cores()) ? CpuSet() : cpus;
}

// The cores beside all the GPUs that it may use, or else the NUMA domain where the launcher has
// bound it. Empty if it has neither.
CpuSet cpus_near_gpus(const NodeTopology &machine, const GpuInventory &inventory,
                      const PinnedProcess &process, const PinnedProcess &first) {
    Variables variables;
    for (const std::string &entry : process.gpu_variables)
        variables.emplace(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1));
    const auto gpus = process.reachable_gpus == first.reachable_gpus
                          ? usable_gpus(inventory, variables)
                          : std::vector<Gpu>();
    const auto is_beside_first = [&](const Gpu &gpu) { return gpu.near == gpus.front().near; };
    if (!gpus.empty() && !gpus.front().near.empty() &&
        std::all_of(gpus.begin(), gpus.end(), is_beside_first))
        return gpus.front().near;
    for (const CpuSet &domain : machine.numa_domains())
        if (domain.includes(process.cpus))
            return domain;
    return {};
}

// By process, where it may go. Empty if any must stay where it is.
std::vector<CpuSet> regions_of(const NodeTopology &machine, const Processes &processes,
                               const CpuSet &job_cpus) {
    const bool has_locality = machine.numa_domains().size() > 1;
    std::optional<GpuInventory> inventory;
    std::vector<CpuSet> regions;
    for (const PinnedProcess &process : processes) {
        CpuSet region = job_cpus;
        if (process.gpus > 0 && has_locality) {
            if (!inventory)
                inventory = machine.gpu_inventory();
            region = region & cpus_near_gpus(machine, *inventory, process, processes.front());
        }
        if (region.empty() || process.places_own_threads || process.cpus.empty() ||
            !machine.usable_threads().includes(process.cpus))
            return {};
        regions.push_back(region);
    }
    return regions;
}

// By process, the cores that it has a thread of, by their place in the machine.
std::vector<std::vector<int>> cores_in_use(const NodeTopology &machine,
                                           const Processes &processes) {
    const std::vector<CpuSet> cores = machine.cores();
    std::vector<std::vector<int>> used(processes.size());
    for (int process = 0; process < count_of(processes); process++)
        for (int core = 0; core < count_of(cores); core++)
            if (cores[core].intersects(processes[process].cpus))
                used[process].push_back(core);
    return used;
}

// Processes keep their order across the node, so that most stay near the memory they have touched.
// Empty unless all have room.
std::vector<CpuSet> shares_of_regions(const NodeTopology &machine, const Processes &processes,
                                      const std::vector<CpuSet> &regions) {
    const auto used = cores_in_use(machine, processes);
    std::vector<int> order = sequence(count_of(processes));
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return used[a] < used[b]; });
    std::map<CpuSet, std::vector<int>> members;
    for (const int process : order)
        members[regions[process]].push_back(process);
    std::vector<CpuSet> shares(processes.size());
    CpuSet taken;
    for (const auto &[region, own] : members) {
        const auto even = even_shares(machine.limited_to(region), {}, {.ranks = count_of(own)});
        for (int member = 0; member < count_of(own); member++) {
            const CpuSet share = even[member].threads() & region;
            if (share.intersects(taken) || share.size() < processes[own[member]].threads)
                return {};
            taken |= shares[own[member]] = share;
        }
    }
    return shares;
}

// Of the NUMA domains and last caches, the most processes in one.
std::pair<int, int> crowding(const NodeTopology &machine, const std::vector<CpuSet> &bindings) {
    const auto most_in = [locations = machine.locate(bindings)](const char *part) {
        std::map<int, int> processes;
        int most = 0;
        for (const Location &location : locations)
            if (location.part(part) >= 0)
                most = std::max(most, ++processes[location.part(part)]);
        return most;
    };
    return {most_in("numa"), most_in("l3")};
}

bool is_improvement(const NodeTopology &machine, const Processes &processes,
                    const std::vector<CpuSet> &shares) {
    std::vector<CpuSet> bindings;
    CpuSet taken;
    bool do_masks_overlap = false;
    for (const PinnedProcess &process : processes) {
        bindings.push_back(process.cpus);
        do_masks_overlap = do_masks_overlap || taken.intersects(process.cpus);
        taken |= process.cpus;
    }
    if (do_masks_overlap)
        return true;
    // A process with cores of its own may have been given so many for threads that we do not know.
    for (std::size_t process = 0; process < shares.size(); process++)
        if (shares[process].size() < bindings[process].size())
            return false;
    const auto [numa, cache] = crowding(machine, bindings);
    const auto [spread_numa, spread_cache] = crowding(machine, shares);
    const auto cores_under = [&](const CpuSet &cpus) {
        return machine.limited_to(cpus).cores().size();
    };
    CpuSet spread;
    for (const CpuSet &share : shares)
        spread |= share;
    return spread_numa < numa || spread_cache < cache ||
           (cores_under(taken) < processes.size() && cores_under(spread) > cores_under(taken));
}

} // namespace

PinnedProcess PinnedProcess::this_process() {
    PinnedProcess own{.cpus = CpuSet::of_this_thread(),
                      .threads =
                          std::max(cores_per_rank(current_environment()), openmp_threads_decided()),
                      .gpus = gpus_to_choose_from()};
    own.places_own_threads = variables_bind_threads() || variable(job_cpus_variable) ||
                             !(CpuSet::of_this_process() == own.cpus);
    for (const auto &[name, value] : gpu_variables_of_this_process())
        own.gpu_variables.push_back(name + "=" + value);
    for (const Vendor vendor : {Vendor::nvidia, Vendor::amd, Vendor::intel})
        for (const DriverGpu &gpu : gpus_from_driver(vendor, "").value_or(std::vector<DriverGpu>()))
            own.reachable_gpus += join(std::array{gpu.pci_domain, gpu.pci_bus}, ":") + " ";
    return own;
}

PinnedProcess PinnedProcess::deserialize(const std::string &bytes) {
    PinnedProcess read;
    std::vector<int> ids;
    from_bytes(bytes, ids, read.threads, read.places_own_threads, read.gpus, read.gpu_variables,
               read.reachable_gpus);
    read.cpus = CpuSet(ids);
    return read;
}

std::string PinnedProcess::serialize() const {
    return to_bytes(cpus.ids(), threads, places_own_threads, gpus, gpu_variables, reachable_gpus);
}

PinningRoom PinningRoom::on(const NodeTopology &machine, const Processes &processes,
                            const Variables &variables) {
    PinningRoom room{.trade_groups = sequence(count_of(processes))};
    const auto regions =
        regions_of(machine, processes, certain_cpus_of_job(machine, processes, variables));
    if (regions.size() < 2)
        return room;
    if (auto shares = shares_of_regions(machine, processes, regions);
        !shares.empty() && is_improvement(machine, processes, shares))
        room.spread = std::move(shares);
    std::map<std::tuple<CpuSet, int, int>, int> firsts;
    for (int process = 0; process < count_of(processes); process++) {
        const CpuSet &cpus = room.spread.empty() ? processes[process].cpus : room.spread[process];
        if (regions[process].includes(cpus))
            room.trade_groups[process] =
                firsts
                    .try_emplace({regions[process], cpus.size(), processes[process].threads},
                                 process)
                    .first->second;
    }
    return room;
}

} // namespace radixrank
