#include "tool/bench/level_costs.hpp"

#include "core/base/file.hpp"
#include "tool/bench/runner.hpp"

namespace radixrank {

// With a level changing fastest, a group of its count has ranks that part at that level only. All
// such groups run Alltoall at once, with tiny blocks and with large ones.
MeasuredCosts measure_costs(Benchmark benchmark) {
    constexpr std::int64_t small = 8;
    constexpr std::int64_t large = 256 * 1024;
    const Runner runner(benchmark);
    const Layout layout = runner.find_layout();
    if (!layout.regular() || layout.size() == 1)
        throw Error(
            "costs cannot be measured on " + describe(layout.levels()) + " with " +
                counted(layout.size(), "rank") + ".",
            "Launch the same number of ranks in each socket and cache, on two nodes or more.");
    MeasuredCosts measured{.levels = layout.levels(),
                           .costs = LevelCosts::usual(layout.levels()),
                           .mpi_library = runner.mpi_library()};
    benchmark.collectives = {"alltoall"};
    for (int level = 0; level < layout.depth(); level++) {
        const int count = layout.levels()[level].count;
        if (count == 1) {
            // Nothing parts here, and a usual cost must not pass for a measured one.
            for (Distances *costs : {&measured.costs.per_byte, &measured.costs.per_message})
                (*costs)[level] = level > 0 ? (*costs)[level - 1] : 0;
            continue;
        }
        auto order = Order::packed(layout.depth()).levels();
        std::stable_partition(order.begin(), order.end(),
                              [&](int other) { return other == level; });
        benchmark.group_size = count;
        benchmark.sizes = {small * count, large * count};
        say("measuring " + level_label(layout.levels(), level));
        std::vector<double> nanoseconds; // for each peer
        for (const auto &result : runner.measure(Order(order).text(), layout.size() / count))
            if (result.all_groups)
                nanoseconds.push_back(1e3 * static_cast<double>(result.bytes) /
                                      result.bandwidth.value / (count - 1));
        measured.costs.per_message[level] = nanoseconds[0];
        measured.costs.per_byte[level] =
            std::max(nanoseconds[1] - nanoseconds[0], 0.0) / (large - small);
    }
    measured.costs.make_outer_levels_dearer();
    measured.costs.capacities = Capacities::giving(measured.costs.per_byte, measured.levels);
    return measured;
}

} // namespace radixrank
