// A map for a job whose ranks play different parts, such as a solver's and a mesh's.
#pragma once

#include "core/mapping/mapper.hpp"
#include "core/recording/workload.hpp"

namespace radixrank {

// Sorts the ranks into kinds by when and how much they send. Each kind gets an even share of every
// node and socket, and so of every link, and is mapped by `graph` within that share. Nothing if all
// ranks are of one kind.
std::optional<Map> interleaved_map(const Workload &workload, const Graph &graph,
                                   const Layout &layout, const Distances &distances,
                                   const MapperOptions &options);

} // namespace radixrank
