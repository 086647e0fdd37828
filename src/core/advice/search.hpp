// Searches for the map that the model predicts to be fastest, by simulated annealing.
#pragma once

#include "core/advice/model.hpp"
#include "core/mapping/quotas.hpp"

namespace radixrank {

// What a search is bound by. It keeps rank 0 where it is, and breaks no quota further.
struct SearchSpace {
    bool may_swap(int a, int b) const {
        return a != 0 && b != 0 && (kinds.empty() || kinds[a] == kinds[b]);
    }

    const Workload &workload;
    const Resources &resources;
    const std::vector<Quota> &quotas;
    const std::vector<int> &kinds; // as in Placement::within_kinds
};

// The best map found from `starts`, which come best first. `work` is counted in updates of a
// resource, not in seconds, so the result is always the same. It is the first start if that much
// work could do nothing for so large a job.
Map search_map(const SearchSpace &space, const std::vector<Map> &starts, double work);

// Trades ranks so that each node and memory has about the same computing time for each slot, while
// the predicted time rises by at most `allowed` seconds.
Map with_computing_evened(const SearchSpace &space, const std::vector<double> &computing_seconds,
                          const Map &start, double allowed, double work);

} // namespace radixrank
