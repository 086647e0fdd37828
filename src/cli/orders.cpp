#include "cli/machine_options.hpp"
#include "core/base/quantity.hpp"
#include "tool/reports/order_reports.hpp"

namespace radixrank {
namespace {

int run_orders(const Arguments &arguments) {
    const Cluster cluster = cluster_from(arguments);
    const int depth = count_of(cluster.levels());
    const int group_size = group_size_from(arguments, cluster.levels(), cluster.size());
    const auto sample = arguments.number("--sample", 2, 10000);
    if (!sample && order_count(depth) > most_orders)
        throw Error(counted(depth, "level") + " have " + fixed(order_count(depth), 0) +
                        " orders, and at most " + std::to_string(most_orders) + " are listed.",
                    "Merge some levels, or add --sample 100.");
    const auto layout = cluster.regular() ? std::nullopt : std::optional(cluster.layout());
    const auto listings =
        list_orders(orders_of(depth, sample.value_or(most_orders)), counts_of(cluster.levels()),
                    layout ? &*layout : nullptr, group_size);
    print(arguments.has("--json") ? orders_json(cluster, group_size, listings)
                                  : orders_table(cluster, group_size, listings));
    return 0;
}

} // namespace

Command orders_command() {
    return {
        .name = "orders",
        .summary = "list a machine's orders, and what each does to a group of ranks",
        .usage = "--hierarchy H | --topology FILE [OPTION...]",
        .description =
            "Lists every order with two measures of the first group of consecutive ranks. The ring "
            "cost adds up the levels that a message from each rank to the next crosses. The "
            "percentages say at which level the group's pairs of ranks part, innermost first.\n"
            "Orders with equal measures are similar, and one of them is usually enough to try.",
        .options =
            cluster_options() +
            std::vector<Option>{
                {"--comm-size", "N", "ranks in a group (a node's slots)"},
                {"--sample", "N", "only packed, spread and a fixed sample; needed beyond 8 levels"},
                {"--json", "", "print JSON"}},
        .examples = {{"Two nodes of two sockets of four cores, in groups of four",
                      "radixrank orders --hierarchy 2,2,4 --comm-size 4"},
                     {"Sixteen nodes like this one",
                      "radixrank orders --topology here --nodes 16 --json"}},
        .run = run_orders};
}

} // namespace radixrank
