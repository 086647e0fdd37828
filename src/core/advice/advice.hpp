// Ranks the ways to place a recorded program.
#pragma once

#include "core/advice/run_model.hpp"
#include "core/advice/safety.hpp"
#include "core/mapping/mapper.hpp"
#include "core/mapping/target.hpp"

namespace radixrank {

struct Candidate {
    // From the simplest to use.
    enum class Kind { launcher, order, grid, tiling, map };

    Map map() const { return make(); }

    // "default", "1-0-2", "grid:8x8", "3-0-2-1 of node_0:2,node:2,core_2:2,core:2" or "graph map".
    std::string label() const;

    // It needs no file.
    bool is_portable() const { return kind != Kind::launcher && kind != Kind::map; }

    Kind kind = Kind::launcher;
    std::vector<Level> levels;       // with a tiling's invented ones
    std::optional<Order> order = {}; // of an order or a tiling
    std::string order_text = {};     // for RADIXRANK_ORDER, if it is portable
    std::function<Map()> make;       // thousands of maps would not fit in memory
    Prediction prediction = {};      // of its phases
    double run_seconds = 0;          // as in RunModel::seconds
    bool is_estimate = false;        // that was scaled from the phases' time, and not simulated
    int broken_quota = -1;           // its index, if there is one
    double computing_imbalance = 1;
};

struct AdviceOptions {
    LevelCosts costs;
    std::optional<Effort> effort =
        {};                   // of the mapper and the search; unset, it goes by the job's size
    bool orders_only = false; // make no map, unless no order keeps the quotas
    std::vector<int> apart = {};
    std::vector<int> kinds = {}; // of ranks that may trade places, as in Placement::within_kinds
};

struct Advice {
    const Candidate &best() const { return candidates.front(); }
    const Candidate &launcher() const;

    double share_of_default(const Candidate &candidate) const; // of the run's time

    // If the best is a map: a candidate that needs no file and is nearly as good. Else null.
    const Candidate *portable() const;

    // The one to use, and then the others by predicted time.
    std::vector<Candidate> candidates;
    std::optional<Saving> saving; // of the best; these two are nothing for a matrix
    std::optional<TimeShares> time;
    bool is_already_placed = false; // the recorded run had a map that is as quick
    bool sampled = false;           // there were too many orders to try all
    double margin = 0; // a simpler candidate wins if it takes at most this share longer
    std::vector<Quota> quotas;
    std::vector<int> grid;        // its extents, if the ranks form one
    bool saves_time = false;      // the best was chosen for that
    bool evens_computing = false; // the best was chosen for that too
    bool is_refined = false; // the best was changed for GPUs or routes, which the model ignores
};

// `workload` is that of `recording`, whose flows are not needed. The result refers to `target`.
Advice advise(const Workload &workload, const Recording &recording, const MappingTarget &target,
              const AdviceOptions &options);

// The last steps for any map, which keep each node's ranks together: cores by the host traffic if
// some is the GPUs', and nodes by the routes if they are known.
Map refined(const Map &map, const Traffic &traffic, const Traffic &gpu_traffic,
            const MappingTarget &target, const LevelCosts &costs, const MapperOptions &options);

} // namespace radixrank
