#include "core/mapping/mapper.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/mapping/graph_tilings.hpp"
#include "core/mapping/multisection.hpp"

namespace radixrank {
namespace {

// Counted in edges visited, not in seconds, so that a seed always gives one map.
struct Budget {
    double sweeps; // over the whole graph
    double most_work;
    double most_dense_work; // a dense graph is annealed twice, and gains little from many sweeps
    int runs;
    double tiling_work;
};

Budget budget_of(Effort effort) {
    if (effort == Effort::low)
        return {
            .sweeps = 400, .most_work = 1e8, .most_dense_work = 1e8, .runs = 1, .tiling_work = 2e7};
    return effort == Effort::normal ? Budget{.sweeps = 10000,
                                             .most_work = 1.2e10,
                                             .most_dense_work = 1e9,
                                             .runs = 1,
                                             .tiling_work = 1e8}
                                    : Budget{.sweeps = 60000,
                                             .most_work = 1.2e10,
                                             .most_dense_work = 6e9,
                                             .runs = 3,
                                             .tiling_work = 5e8};
}

// How many slots from `first` on share its member of `level`.
int member_size(const Layout &layout, int first, int level) {
    int end = first + 1;
    while (end < layout.size() && layout.shared_levels(first, end) > level)
        end++;
    return end - first;
}

bool same_shape(const Layout &layout, int a, int b, int level) {
    const int size = member_size(layout, a, level);
    bool same = size == member_size(layout, b, level);
    for (int i = 1; same && i < size; i++)
        same = layout.shared_levels(a + i - 1, a + i) == layout.shared_levels(b + i - 1, b + i);
    return same;
}

} // namespace

Effort parse_effort(std::string_view text) {
    const std::string word = lower(trim(text));
    if (word != "low" && word != "default" && word != "high")
        throw Error("this is not an effort.", "Write low, default or high.");
    return word == "low" ? Effort::low : word == "high" ? Effort::high : Effort::normal;
}

double annealing_work(const Graph &graph, Effort effort) {
    const Budget budget = budget_of(effort);
    return std::clamp(budget.sweeps * graph.sweep_work(), 2e6,
                      graph.is_dense() ? budget.most_dense_work : budget.most_work);
}

Map with_rank_zero_first(const Layout &layout, const Map &map) {
    auto ranks = map.ranks_by_slot();
    for (int slot = map.slots_by_rank()[0]; slot != 0;) {
        const int level = layout.shared_levels(0, slot);
        int first = slot;
        while (layout.shared_levels(first - 1, slot) > level)
            first--;
        const bool free = same_shape(layout, 0, first, level);
        first = free ? first : slot;
        std::swap_ranges(ranks.begin(), ranks.begin() + (free ? member_size(layout, 0, level) : 1),
                         ranks.begin() + first);
        slot -= first;
    }
    return Map(ranks);
}

Map map_graph(const Graph &graph, const Layout &layout, const Distances &distances,
              const Map &launcher, const MapperOptions &options) {
    Map best = launcher;
    double lowest = cost_of(graph, layout, distances, launcher);
    const auto offer = [&](const Map &map) {
        if (const double cost = cost_of(graph, layout, distances, map); cost < lowest) {
            lowest = cost;
            best = map;
        }
    };
    const Budget budget = budget_of(options.effort);
    const double work = annealing_work(graph, options.effort);
    offer(Map::identity(layout.size()));
    for (const auto &tiling : tilings_for(graph, layout, distances, Order::packed(layout.depth()),
                                          std::min(budget.tiling_work, work), 3))
        offer(tiling.map());
    for (int run = 0; run < budget.runs; run++)
        offer(with_rank_zero_first(
            layout, multisect(graph, layout, distances, work, options.seed * budget.runs + run)));
    return best;
}

} // namespace radixrank
