// Counts what a workload sends across each level under a map, whenever it does so.
#pragma once

#include "core/order/level_index.hpp"
#include "core/order/map.hpp"
#include "core/recording/workload.hpp"

namespace radixrank {

struct LevelTotals {
    static LevelTotals of(const Workload &workload, const Layout &layout, const Map &map);

    // By level. Traffic counts at the outermost level that it crosses.
    std::vector<double> bytes;
    std::vector<double> messages;
    // The most bytes that leave or enter one member of the level, wherever they go.
    std::vector<double> busiest;

    double bytes_between_nodes = 0;
};

} // namespace radixrank
