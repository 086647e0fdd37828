#include "core/bench/benchmark.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/compare/statistics.hpp"
#include "core/launch/candidates.hpp"
#include "core/order/catalogue.hpp"
#include "core/placement/plan.hpp"

#include <filesystem>
#include <numeric>

namespace radixrank {
namespace {

class Runner {
public:
    explicit Runner(const Benchmark &benchmark)
        : b_(benchmark), scratch_(benchmark.folder), log_(scratch_.path("output.log")) {}

    // A launch that measures nothing, but shows the hierarchy.
    Layout find_layout() const {
        if (b_.layout)
            return *b_.layout;
        const auto report = launch("none", {});
        if (!report)
            throw Error("the launch gave no report.", "", Fault::system);
        return report->layout();
    }

    std::vector<Measurement> measure(const std::string &order, int groups) const {
        launch(order, {std::to_string(b_.group_size), fixed(b_.seconds, 9),
                       join(b_.collectives, ","), join(b_.sizes, ",")});
        return read_measurements(read_text_file(log_, 256 * mebibyte), b_, order, groups);
    }

private:
    std::optional<Report> launch(const std::string &order, const Words &arguments) const {
        Probe probe = b_.probe;
        Words &command = probe.launch.command;
        command.push_back(b_.worker);
        command.insert(command.end(), arguments.begin(), arguments.end());
        Probed probed;
        if (b_.layout) {
            const Map map = map_of(OrderSpec::parse(order), *b_.layout);
            command.push_back(scratch_.path("ranks"));
            write_file(command.back(), join(map.ranks_by_slot(), "\n") + "\n");
            probed.failure = run_logged(probe.launch, log_, probe.timeout).failure();
        } else {
            probed = run_probe(probe, order, log_, scratch_.path("report.json"));
        }
        if (!probed.failure.empty())
            throw Error(
                "the run under " + quote(order) + " failed: " + probed.failure + ".",
                "The launch line must be a launcher with no program, such as mpiexec -n 16.\n" +
                    tail_of(log_),
                Fault::system);
        return probed.report;
    }

    const Benchmark &b_;
    TemporaryFolder scratch_;
    std::string log_;
};

} // namespace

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
                    throw Error(
                        "the run under " + quote(order) + " gave " +
                            counted(count_of(rates), "result") + " for " + key + ".",
                        "Check that the launcher belongs to the MPI that radixrank was built for.",
                        Fault::system);
                const double mean =
                    std::accumulate(rates.begin(), rates.end(), 0.0) / count_of(rates);
                measurements.push_back({order,
                                        collective,
                                        all,
                                        bytes,
                                        {mean, quantile(rates, 0.1), quantile(rates, 0.9)}});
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

    BenchmarkResults results{describe(layout.levels()), benchmark.group_size, {}};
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
