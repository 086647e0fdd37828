#include "tool/bench/benchmark.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/order/catalogue.hpp"
#include "tool/bench/runner.hpp"
#include "tool/compare/statistics.hpp"
#include "tool/launch/candidates.hpp"

#include <numeric>

namespace radixrank {

std::vector<Measurement> read_measurements(std::string_view output, const Benchmark &benchmark,
                                           const std::string &order, int groups) {
    // "radixrank-bench COLLECTIVE one|all SIZE" is followed by the bytes moved and the seconds.
    const std::string_view mark = "radixrank-bench ";
    std::map<std::string, std::pair<std::int64_t, Sample>> found;
    for (const auto line : split(output, "\n")) {
        const auto words = split(line.substr(std::min(line.find(mark), line.size())), " ");
        const auto bytes = words.size() == 6 ? parse_unsigned(words[4], INT64_MAX) : std::nullopt;
        const auto seconds = bytes ? parse_number(words[5]) : std::nullopt;
        if (!bytes || !seconds || *seconds <= 0)
            continue;
        auto &entry = found[join(std::vector(words.begin() + 1, words.begin() + 4), " ")];
        entry.first = static_cast<std::int64_t>(*bytes);
        entry.second.push_back(static_cast<double>(*bytes) / *seconds / 1e6);
    }
    std::vector<Measurement> measurements;
    for (const auto &collective : benchmark.collectives) {
        for (const auto size : benchmark.sizes) {
            for (const bool all : {false, true}) {
                const std::string key =
                    collective + (all ? " all " : " one ") + std::to_string(size);
                const auto &[bytes, rates] = found[key];
                if (count_of(rates) != (all ? groups : 1))
                    throw Error("the run under " + quote(order) + " gave " +
                                    counted(count_of(rates), "result") + " for " + key + ".",
                                "Check that the launcher passes on all output, and belongs to the "
                                "benchmark's MPI.",
                                Fault::system);
                const double mean =
                    std::accumulate(rates.begin(), rates.end(), 0.0) / count_of(rates);
                measurements.push_back(
                    {.order = order,
                     .collective = collective,
                     .all_groups = all,
                     .bytes = bytes,
                     .bandwidth = {mean, quantile(rates, 0.1), quantile(rates, 0.9)}});
            }
        }
    }
    return measurements;
}

BenchmarkResults run_benchmark(const Benchmark &benchmark) {
    make_folder(benchmark.folder);
    const Runner runner(benchmark);
    const Layout layout = runner.find_layout();
    if (layout.size() % benchmark.group_size != 0)
        throw Error("groups of " + std::to_string(benchmark.group_size) +
                        " do not divide a job of " + counted(layout.size(), "rank") + ".",
                    "Choose another --comm-size.");
    if (benchmark.layout)
        check_orders(benchmark.orders, layout);
    Words orders = benchmark.orders;
    if (orders.empty())
        for (const auto &order :
             distinct_orders(layout, benchmark.most_orders, benchmark.group_size))
            orders.push_back(order.text());

    BenchmarkResults results{.hierarchy = describe(layout.levels()),
                             .mpi_library = runner.mpi_library(),
                             .group_size = benchmark.group_size};
    for (int i = 0; i < count_of(orders); i++) {
        say("[" + std::to_string(i + 1) + "/" + std::to_string(orders.size()) + "] order " +
            printable(orders[i]));
        for (const auto &measurement :
             runner.measure(orders[i], layout.size() / benchmark.group_size))
            results.measurements.push_back(measurement);
        write_file(benchmark.folder + "/bench.csv", results.csv());
        write_file(benchmark.folder + "/bench.json", results.json());
        write_file(benchmark.folder + "/bench.svg", results.chart());
    }
    return results;
}

} // namespace radixrank
