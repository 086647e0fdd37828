#include "core/mapping/target.hpp"

namespace radixrank {

GroupPlacer placer_on_threads(int threads) {
    return [threads](const NodeProblem &problem) {
        std::vector<int> nodes;
        run_on_threads(threads, [&](const WorkerGroup &workers) {
            if (auto found = place_groups(problem, workers); workers.worker == 0)
                nodes = std::move(found);
        });
        return nodes;
    };
}

Map MappingTarget::routed(const Traffic &traffic, const Map &map, double work) const {
    if (!routes)
        return map;
    const auto problem = NodeProblem::of(*routes, traffic, launch.layout, map, work);
    return with_groups_on(launch.layout, map, place ? place(problem) : place_groups(problem, {}));
}

} // namespace radixrank
