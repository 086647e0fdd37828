// How a node's ranks use the job's cores there. Both `doctor` and a recorded job judge by it.
#pragma once

#include "core/topology/inspection.hpp"

namespace radixrank {

// It keeps a reference to the node. Sets of ranks are CpuSets too, for their notation.
class CoreUse {
public:
    explicit CoreUse(const InspectedNode &node);

    // A node's only rank may well have all of it.
    bool is_unbound(const InspectedRank &rank) const;
    CpuSet unbound_ranks() const;

    // Each set of CPUs that has more threads than cores. With no core idle, a thread on each
    // hardware thread is taken to be meant.
    std::vector<CpuSet> shared_cpus() const;

    // Those in NUMA domains that hold a quarter more than their share, while cores elsewhere are
    // idle. Ranks with a GPU are taken to be where that is.
    CpuSet crowded_ranks() const;

    template <class Test>
    CpuSet ranks_where(Test test) const {
        std::vector<int> ranks;
        for (const InspectedRank &rank : node_.ranks)
            if (test(rank))
                ranks.push_back(rank.rank);
        return CpuSet(ranks);
    }

    // Threads that may run nowhere else, and the ranks that have one.
    int threads_within(const CpuSet &cpus) const;
    CpuSet ranks_within(const CpuSet &cpus) const;

    int cores_in(const CpuSet &cpus) const;
    // With no `cpus`, on the whole node.
    int idle_cores_in(const CpuSet &cpus) const;
    const CpuSet &used_cpus() const { return used_; }

private:
    CpuSet whole_cores(CpuSet cpus) const;
    std::vector<CpuSet> masks_and_their_unions() const;

    const InspectedNode &node_;
    CpuSet used_;
};

} // namespace radixrank
