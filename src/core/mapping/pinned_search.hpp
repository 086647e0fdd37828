// Wins back what meeting the quotas has cost a map.
#pragma once

#include "core/mapping/mapper.hpp"
#include "core/mapping/quotas.hpp"

namespace radixrank {

// with_quotas_met, and then a search among the other ranks while rank 0 and the weighted ones stay
// on their nodes. It takes up to as long as map_graph. Returns `map` itself if it meets the quotas.
Map remapped_within(const Graph &graph, const Layout &layout, const Distances &distances,
                    const std::vector<Quota> &quotas, const Map &map, const MapperOptions &options);

} // namespace radixrank
