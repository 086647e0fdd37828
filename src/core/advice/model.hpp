// Predicts what a workload puts on each level under a map. docs/advise.md states the model.
#pragma once

#include "core/advice/costs.hpp"
#include "core/order/level_index.hpp"
#include "core/traffic/workload.hpp"

namespace radixrank {

struct Prediction {
    // By level. Traffic counts at the outermost level that it crosses.
    std::vector<double> bytes;
    std::vector<double> messages;
    // The most bytes that leave or enter one member of the level, wherever they go.
    std::vector<double> busiest;

    double bytes_between_nodes = 0;
    double seconds = 0; // for one rank
};

// It keeps references to its arguments.
class Model {
public:
    Model(const Workload &workload, const Layout &layout, const LevelCosts &costs);

    Prediction predict(const Map &map) const;

    // Of one prediction, in flows.
    double work() const;

private:
    class LevelCounts;

    void add_pairs(const std::vector<int> &slots, LevelCounts &counts) const;
    void add_group(const GroupTraffic &group, const std::vector<int> &slots,
                   LevelCounts &counts) const;
    Prediction totals_of(const Map &map, const LevelCounts &counts) const;
    double seconds_for(const Prediction &prediction) const;

    const Workload &workload_;
    const Layout &layout_;
    const LevelCosts &costs_;
    LevelIndex level_index_;
    std::vector<std::vector<int>> starts_; // by level
    std::vector<int> widest_members_;      // by level, in slots
};

} // namespace radixrank
