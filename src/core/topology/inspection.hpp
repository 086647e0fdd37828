// Where a job's ranks and threads really run, and what is around them. The library writes it to
// RADIXRANK_INSPECTION for `doctor` and `compare`, which remove the file at once.
#pragma once

#include "core/topology/node_slots.hpp"

namespace radixrank {

struct InspectedRank {
    int rank = 0;                     // as the program sees it
    CpuSet cpus;                      // where any of its threads may run
    std::vector<CpuSet> threads = {}; // those of an OpenMP region, or else its one
    std::vector<Gpu> gpus = {};       // that it may use
    Words network_cards = {};         // that its variables name
};

struct InspectedNode {
    std::string host;
    std::vector<LocatedCore> cores; // the job's
    std::vector<Gpu> gpus = {};     // the job's
    std::vector<NetworkCard> network_cards = {};
    std::vector<InspectedRank> ranks = {};
};

// This process's part. `gpu` is the id of the one that it is about to be given, or empty.
std::string inspect_this_process(int rank, const std::string &host, const std::string &gpu,
                                 bool describes_node);

// `parts` and `nodes` are by process; a node's first process has described it.
std::string inspection_file(const std::vector<std::string> &parts, const std::vector<int> &nodes);

// Nothing if the file is missing, or is another release's.
std::optional<std::vector<InspectedNode>> read_inspection(const std::string &path);

} // namespace radixrank
