// A map file that also says where each rank runs, for `bind --map`. It has a line for each node:
//
//     0,4,1,5 # on node0, CPUs 0 1 2,6 3,7
#pragma once

#include "core/launcher/launched_rank.hpp"
#include "core/topology/cpu_set.hpp"

namespace radixrank {

// By slot.
struct PinnedNode {
    // This rank's node. A plain map file gives no host and no CPUs, and its nodes are all taken to
    // have as many ranks as this one. Throws unless the launcher has put the rank on that node.
    static PinnedNode read(const std::string &path, const LaunchedRank &own);

    int slot_of(int rank) const;

    std::string host;
    std::vector<int> ranks = {};
    std::vector<CpuSet> cpus = {};
};

std::string pin_file_text(const std::vector<PinnedNode> &nodes);

// As pin files have it.
std::string this_host_name();

} // namespace radixrank
