#include "tool/bind/node_shares.hpp"

#include "core/mapping/magc.hpp"
#include "core/order/order_spec.hpp"
#include "core/topology/even_shares.hpp"

namespace radixrank {
namespace {

std::vector<SlotCores> selected_cores(const NodeTopology &machine, const ShareRequest &request) {
    const auto slots = NodeSlots::of(machine, {.reserved = request.reserved,
                                               .cores_per_rank = request.cores_per_rank.value_or(1),
                                               .ranks = request.ranks});
    return slots.select(OrderSpec::parse_levels(request.select).resolve(slots.layout.levels()),
                        request.ranks);
}

std::vector<Share> with_gpus(const std::vector<SlotCores> &cores, const NodeTopology &machine,
                             const std::vector<Gpu> &gpus) {
    std::vector<Share> shares;
    for (const SlotCores &own : cores)
        shares.push_back({.cores = own});
    if (gpus.empty())
        return shares;
    // A rank that is to have several GPUs asks once for each.
    const int each = std::max(count_of(gpus) / count_of(cores), 1);
    std::vector<RankCores> askers;
    for (const RankCores &rank : cores_of_ranks(machine, cores))
        askers.insert(askers.end(), each, rank);
    Traffic none;
    none.ranks = count_of(askers);
    std::vector<int> chosen = assign_gpus(gpus, askers, Graph(none));
    for (int rank = 0; rank < count_of(cores); rank++) {
        const auto first = chosen.begin() + rank * each;
        std::sort(first, first + each);
        for (auto gpu = first; gpu != first + each; ++gpu)
            shares[rank].gpus.push_back(gpus[*gpu]);
    }
    return shares;
}

} // namespace

std::vector<Share> node_shares(const NodeTopology &machine, const std::vector<Gpu> &gpus,
                               const ShareRequest &request) {
    const auto cores = request.select.empty()
                           ? even_shares(machine, gpus,
                                         {.ranks = request.ranks,
                                          .cores_per_rank = request.cores_per_rank,
                                          .reserved = request.reserved})
                           : selected_cores(machine, request);
    return with_gpus(cores, machine, gpus);
}

std::vector<Share> shares_on(const std::vector<CpuSet> &cpus, const NodeTopology &machine,
                             const std::vector<Gpu> &gpus) {
    const std::vector<CpuSet> all = machine.cores();
    std::vector<SlotCores> cores;
    for (const CpuSet &own : cpus) {
        std::vector<Core> &list = cores.emplace_back().cores;
        for (int logical = 0; logical < count_of(all); logical++)
            if (all[logical].intersects(own))
                list.push_back({.logical = logical, .threads = all[logical] & own});
        if (!machine.usable_threads().includes(own))
            throw Error("the map gives a rank the CPUs " + own.text() + ", and the job has only " +
                            machine.usable_threads().text() + " on this node.",
                        "Let each rank use all of the job's: srun --cpu-bind=none.", Fault::system);
    }
    return with_gpus(cores, machine, gpus);
}

} // namespace radixrank
