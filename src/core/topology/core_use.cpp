#include "core/topology/core_use.hpp"

#include <set>

namespace radixrank {
namespace {

int threads_of(const InspectedRank &rank, const CpuSet &within) {
    return static_cast<int>(
        std::count_if(rank.threads.begin(), rank.threads.end(),
                      [&](const CpuSet &mask) { return within.includes(mask); }));
}

} // namespace

CoreUse::CoreUse(const InspectedNode &node) : node_(node) {
    for (const InspectedRank &rank : node.ranks)
        used_ |= rank.cpus;
}

bool CoreUse::is_unbound(const InspectedRank &rank) const {
    return node_.ranks.size() > 1 && node_.cores.size() > 1 &&
           cores_in(rank.cpus) == count_of(node_.cores);
}

CpuSet CoreUse::unbound_ranks() const {
    return ranks_where([&](const InspectedRank &rank) { return is_unbound(rank); });
}

std::vector<CpuSet> CoreUse::shared_cpus() const {
    const bool has_idle_core = idle_cores_in({}) > 0;
    std::vector<CpuSet> shared;
    for (const CpuSet &cpus : masks_and_their_unions()) {
        if (threads_within(cpus) > cpus.size())
            shared.push_back(cpus);
        else if (has_idle_core && threads_within(whole_cores(cpus)) > cores_in(cpus))
            shared.push_back(whole_cores(cpus));
    }
    return shared;
}

CpuSet CoreUse::crowded_ranks() const {
    std::map<int, CpuSet> domains;
    for (const LocatedCore &core : node_.cores)
        if (const int domain = core.location.part("numa"); domain >= 0)
            domains[domain] |= core.threads;
    CpuSet crowded;
    for (const auto &domain : domains) {
        const CpuSet &cpus = domain.second;
        const int idle_elsewhere = idle_cores_in({}) - idle_cores_in(cpus);
        const CpuSet could_leave = ranks_where([&](const InspectedRank &rank) {
            return rank.gpus.empty() && cpus.includes(rank.cpus) &&
                   cores_in(rank.cpus) <= idle_elsewhere;
        });
        const int cores = count_of(node_.cores);
        const int share = (count_of(node_.ranks) * cores_in(cpus) + cores - 1) / cores;
        if (4 * could_leave.size() >= 5 * share)
            crowded |= could_leave;
    }
    return crowded;
}

int CoreUse::threads_within(const CpuSet &cpus) const {
    int threads = 0;
    for (const InspectedRank &rank : node_.ranks)
        threads += threads_of(rank, cpus);
    return threads;
}

CpuSet CoreUse::ranks_within(const CpuSet &cpus) const {
    return ranks_where([&](const InspectedRank &rank) { return threads_of(rank, cpus) > 0; });
}

int CoreUse::cores_in(const CpuSet &cpus) const {
    return static_cast<int>(
        std::count_if(node_.cores.begin(), node_.cores.end(),
                      [&](const LocatedCore &core) { return core.threads.intersects(cpus); }));
}

int CoreUse::idle_cores_in(const CpuSet &cpus) const {
    return static_cast<int>(
        std::count_if(node_.cores.begin(), node_.cores.end(), [&](const LocatedCore &core) {
            return (cpus.empty() || core.threads.intersects(cpus)) &&
                   !core.threads.intersects(used_);
        }));
}

CpuSet CoreUse::whole_cores(CpuSet cpus) const {
    for (const LocatedCore &core : node_.cores)
        if (core.threads.intersects(cpus))
            cpus |= core.threads;
    return cpus;
}

// Threads whose masks only overlap can be too many for the union, though for neither mask.
std::vector<CpuSet> CoreUse::masks_and_their_unions() const {
    std::set<CpuSet> masks;
    for (const InspectedRank &rank : node_.ranks)
        masks.insert(rank.threads.begin(), rank.threads.end());
    std::vector<CpuSet> all(masks.begin(), masks.end());
    CpuSet chain;
    for (const CpuSet &mask : masks) {
        if (chain.intersects(mask))
            all.push_back(chain |= mask);
        else
            chain = mask;
    }
    return all;
}

} // namespace radixrank
