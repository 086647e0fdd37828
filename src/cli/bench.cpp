#include "cli/launch_options.hpp"
#include "core/base/file.hpp"
#include "core/base/quantity.hpp"
#include "tool/bench/level_costs.hpp"
#include "tool/draw/table.hpp"
#include "tool/launch/candidates.hpp"
#include "tool/machine/cluster.hpp"

#include <filesystem>
#include <set>

namespace radixrank {
namespace {

Words collectives_in(const std::string &list) {
    const Words known = {"alltoall", "allreduce", "allgather"};
    Words names;
    for (const auto &name : list_items(lower(list), ",")) {
        if (!contains(known, name))
            throw Error("there is no collective " + quote(name) + ".",
                        "Choose from " + join(known, ", ") + ".");
        if (!contains(names, name))
            names.push_back(name);
    }
    return names.empty() ? known : names;
}

std::vector<std::int64_t> sizes_in(const std::string &list) {
    std::set<std::int64_t> sizes;
    for (const auto &item : list_items(list, ","))
        sizes.insert(parse_bytes(item));
    if (sizes.empty() || *sizes.rbegin() > 1 << 30)
        throw Error("sizes go from 1 byte to 1G.", "Write a list such as 4K,1M.");
    return {sizes.begin(), sizes.end()};
}

std::string library_file(const std::string &path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        throw Error("there is no such file.",
                    "Give the path of an MPI's library, such as libmpi.so.12.");
    return std::filesystem::absolute(path);
}

std::string library_line(const std::string &mpi_library) {
    return mpi_library.empty() ? "" : "The MPI library was " + printable(mpi_library) + ".\n";
}

void save_costs(const Arguments &arguments, const Benchmark &benchmark) {
    const auto [levels, costs, mpi_library] = measure_costs(benchmark);
    write_file(arguments.text("--costs"), costs.json(levels));
    std::vector<Row> rows = {{"level", "ns per byte", "latency in ns", "GB/s of one link"}};
    for (int level = 0; level < count_of(levels); level++)
        if (levels[level].count > 1)
            rows.push_back({level_label(levels, level), fixed(costs.per_byte[level], 3),
                            fixed(costs.per_message[level], 0),
                            has_links(levels, level)
                                ? significant(costs.capacities.links[level] / 1e9, 3)
                                : ""});
    std::string text = aligned(rows) + "\n";
    if (levels.back().count > 1)
        text += "The ranks that share one memory copy " +
                significant(costs.capacities.memory / 1e9, 3) + " GB/s together.\n";
    if (std::isfinite(costs.capacities.rank))
        text += "One rank sends " + significant(costs.capacities.rank / 1e9, 3) +
                " GB/s to another node.\n";
    print(arguments.has("--json") ? costs.json(levels) : text + library_line(mpi_library));
}

int run_bench(const Arguments &arguments) {
    Benchmark b;
    if (!arguments.has("--costs"))
        arguments.required("--comm-size");
    b.group_size = arguments.number("--comm-size", 2).value_or(2);
    b.setup = launch_setup_from(arguments);
    b.worker_has_mpi = arguments.has("--worker");
    if (b.worker_has_mpi && arguments.has("--mpi-library"))
        throw Error("--mpi-library has no effect on a --worker, which is linked to its own MPI.",
                    "Leave out either --mpi-library or --worker.");
    b.worker = b.worker_has_mpi ? arguments.text("--worker")
                                : own_file(LIBEXECDIR_FROM_BINDIR, "radixrank-bench");
    if (arguments.has("--mpi-library"))
        b.mpi_library = arguments.read("--mpi-library", library_file);
    for (const auto library : words_of(MPI_LIBRARIES))
        b.built_with.emplace_back(library);
    for (const auto &order : orders_from(arguments))
        if (!contains(b.orders, order))
            b.orders.push_back(order);
    b.most_orders = arguments.number("--max-orders", 1, 720).value_or(b.most_orders);
    b.collectives = from_source("--collectives",
                                [&] { return collectives_in(arguments.text("--collectives")); });
    b.sizes = from_source("--sizes",
                          [&] { return sizes_in(arguments.text("--sizes", "1K,16K,256K,4M")); });
    if (arguments.has("--time"))
        b.seconds = arguments.read("--time", parse_duration);
    if (arguments.has("--no-preload"))
        b.layout =
            Cluster({.hierarchy = Hierarchy::parse(arguments.required("--hierarchy"))}).layout();
    if (arguments.has("--costs")) {
        b.folder = ".";
        save_costs(arguments, b);
        return 0;
    }
    b.folder = arguments.text("--output", "radixrank-bench-results");

    const BenchmarkResults results = run_benchmark(b);
    print(arguments.has("--json")
              ? results.json()
              : results.table() + "\n" + library_line(results.mpi_library) +
                    "The figures and a plot are in " + printable(b.folder) + ".\n");
    return 0;
}

} // namespace

Command bench_command() {
    return {.name = "bench",
            .summary = "measure collectives in groups of ranks under each order",
            .usage = "--comm-size N | --costs FILE [OPTION...] -- LAUNCHER",
            .description =
                "Splits the ranks into groups of N consecutive ones, and measures Alltoall, "
                "Allreduce and Allgather in the first group alone, and then in all groups at once. "
                "Give the launcher and its options, but no program.\n"
                "A size is N times the bytes that a rank contributes, and the bandwidth is that "
                "size over the time of one call. Deciles are over the groups.\n"
                "With --costs, it launches three to nine times, until the figures agree. If they "
                "do not, or are absurd, it writes nothing and exits with 1.",
            .options =
                std::vector<Option>{
                    {"--comm-size", "N", "ranks in a group"},
                    {"--costs", "FILE",
                     "instead, measure what each level costs and what its links carry, for advise "
                     "and auto"},
                    {"--orders", "ORDER...", "the orders to measure (one of each similar group)"},
                    {"--max-orders", "N", "sample the orders if there are more (8)"},
                    {"--collectives", "LIST", "from alltoall, allreduce and allgather (all)"},
                    {"--sizes", "LIST", "(1K,16K,256K,4M)"},
                    {"--time", "TIME", "for each measurement (0.5s)"},
                    {"--timeout", "TIME", "end a launch after this long"},
                    {"--output", "FOLDER",
                     "for bench.csv, bench.json and bench.svg (radixrank-bench-results)"},
                    {"--no-preload", "",
                     "renumber launcher ranks inside the benchmark, as a simulator needs; takes "
                     "--hierarchy"},
                    {"--mpi-library", "FILE",
                     "the libmpi to measure (the launcher's, or else the environment's)"},
                    {"--worker", "FILE",
                     "your own build of the benchmark's program, linked to its MPI"},
                    {"--json", "", "print bench.json instead of the table"}} +
                setting_options(OptionOf::bench),
            .examples = {{"Groups of 16 in a Slurm job",
                          "radixrank bench --comm-size 16 -- srun --cpu-bind=cores"},
                         {"Two orders, one collective",
                          "radixrank bench --comm-size 4 --orders packed spread --collectives "
                          "alltoall -- mpiexec -n 16"}},
            .run = run_bench};
}

} // namespace radixrank
