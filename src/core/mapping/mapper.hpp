// Places any traffic on a hierarchy, one rank to a slot.
#pragma once

#include "core/mapping/graph.hpp"

namespace radixrank {

enum class Effort { low, normal, high };

// "low", "default" or "high".
Effort parse_effort(std::string_view text);

struct MapperOptions {
    Effort effort = Effort::normal;
    std::uint64_t seed = 1;
};

// How many edges one run of annealing may visit.
double annealing_work(const Graph &graph, Effort effort);

// The same for the same arguments, and no dearer than `launcher`. Rank 0 is in slot 0 if it is
// there in `launcher`.
Map map_graph(const Graph &graph, const Layout &layout, const Distances &distances,
              const Map &launcher, const MapperOptions &options);

// Trades whole members of the same shape to bring rank 0 to slot 0, which changes no distance.
// Where an irregular layout has no such trade, rank 0 changes places with one rank.
Map with_rank_zero_first(const Layout &layout, const Map &map);

} // namespace radixrank
