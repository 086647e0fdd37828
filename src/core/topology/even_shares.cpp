#include "core/topology/even_shares.hpp"

#include <climits>

namespace radixrank {
namespace {

// Cores that a rank should not leave.
struct CoreGroup {
    std::vector<Core> cores;
    int weight = 0; // ranks go to the groups in proportion to this
    int socket = 0;
    int ranks = 0;
};

using CoreGroups = std::vector<CoreGroup>;

class EvenShares {
public:
    EvenShares(const NodeTopology &machine, const std::vector<Gpu> &gpus,
               const EvenRequest &request)
        : machine_(machine), gpus_(gpus), request_(request), sockets_(machine.sockets()) {
        // This throws unless each rank can have the cores that are asked for.
        if (request.cores_per_rank)
            NodeSlots::of(machine, {.reserved = request.reserved,
                                    .cores_per_rank = *request.cores_per_rank,
                                    .ranks = request.ranks});
        for (const SlotCores &slot :
             NodeSlots::of(machine, {.reserved = request.reserved}).slot_cores)
            cores_.push_back(slot.cores.front());
    }

    std::vector<SlotCores> by_rank() const {
        if (request_.ranks > count_of(cores_))
            return single_threads();
        for (CoreGroups groups :
             {beside_gpus(), covering(machine_.numa_domains()), covering(sockets_)})
            if (apportion(groups))
                return cut(groups);
        return cut({{.cores = cores_, .ranks = request_.ranks}});
    }

private:
    CoreGroup group_in(const CpuSet &threads) const {
        CoreGroup group;
        std::copy_if(cores_.begin(), cores_.end(), std::back_inserter(group.cores),
                     [&](const Core &core) { return threads.includes(core.threads); });
        group.weight = count_of(group.cores);
        while (group.socket < count_of(sockets_) && !sockets_[group.socket].intersects(threads))
            group.socket++;
        return group;
    }

    // The cores that lie in none of the parts are one more group.
    CoreGroups covering(std::vector<CpuSet> parts) const {
        CpuSet left;
        for (const Core &core : cores_)
            if (std::none_of(parts.begin(), parts.end(),
                             [&](const CpuSet &part) { return part.includes(core.threads); }))
                left |= core.threads;
        parts.push_back(left);
        CoreGroups groups;
        for (const CpuSet &part : parts)
            if (const CoreGroup group = group_in(part); !group.cores.empty())
                groups.push_back(group);
        return groups;
    }

    // These may leave out cores, which is worth it only if each rank has a GPU, or wants few cores.
    CoreGroups beside_gpus() const {
        std::map<CpuSet, int> gpus_beside;
        for (const Gpu &gpu : gpus_)
            gpus_beside[gpu.near]++;
        if (gpus_beside.size() < 2 ||
            (request_.ranks > count_of(gpus_) && !request_.cores_per_rank))
            return {};
        CoreGroups groups;
        CpuSet taken;
        for (const auto &[near, count] : gpus_beside) {
            CoreGroup &group = groups.emplace_back(group_in(near));
            if (group.cores.empty() || taken.intersects(near))
                return {};
            group.weight = count;
            taken |= near;
        }
        std::sort(groups.begin(), groups.end(), [](const CoreGroup &a, const CoreGroup &b) {
            return a.cores.front().logical < b.cores.front().logical;
        });
        return groups;
    }

    // False if the ranks do not fit, or are too few to use all groups when they want all cores.
    bool apportion(CoreGroups &groups) const {
        if (!request_.cores_per_rank && request_.ranks < count_of(groups))
            return false;
        std::vector<int> on_socket(sockets_.size() + 1);
        const auto claim = [&](const CoreGroup &group) {
            return std::pair(group.weight / (group.ranks + 1.0), -on_socket[group.socket]);
        };
        for (int rank = 0; rank < request_.ranks; rank++) {
            CoreGroup *best = nullptr;
            for (CoreGroup &group : groups)
                if ((group.ranks + 1) * request_.cores_per_rank.value_or(1) <=
                        count_of(group.cores) &&
                    (!best || claim(group) > claim(*best)))
                    best = &group;
            if (!best)
                return false;
            best->ranks++;
            on_socket[best->socket]++;
        }
        return true;
    }

    std::vector<SlotCores> cut(const CoreGroups &groups) const {
        int size = request_.cores_per_rank.value_or(INT_MAX);
        for (const CoreGroup &group : groups)
            if (group.ranks > 0)
                size = std::min(size, count_of(group.cores) / group.ranks);
        std::vector<SlotCores> shares;
        for (const CoreGroup &group : groups) {
            for (int rank = 0; rank < group.ranks; rank++) {
                const auto first = group.cores.begin() + rank * count_of(group.cores) / group.ranks;
                shares.push_back({{first, first + size}});
            }
        }
        return shares;
    }

    std::vector<SlotCores> single_threads() const {
        std::vector<Core> threads;
        for (const Core &core : cores_)
            for (const int id : core.threads.ids())
                threads.push_back({core.logical, CpuSet({id})});
        std::vector<SlotCores> shares;
        for (std::int64_t rank = 0; rank < request_.ranks; rank++)
            shares.push_back({{threads[rank * count_of(threads) / request_.ranks]}});
        return shares;
    }

    const NodeTopology &machine_;
    const std::vector<Gpu> &gpus_;
    const EvenRequest &request_;
    std::vector<CpuSet> sockets_;
    std::vector<Core> cores_; // that are not reserved
};

} // namespace

std::vector<SlotCores> even_shares(const NodeTopology &machine, const std::vector<Gpu> &gpus,
                                   const EvenRequest &request) {
    return EvenShares(machine, gpus, request).by_rank();
}

} // namespace radixrank
