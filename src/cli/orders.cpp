#include "cli/machine_options.hpp"
#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/order/catalogue.hpp"
#include "core/order/order_spec.hpp"
#include "tool/draw/table.hpp"
#include "tool/export/distribution.hpp"

namespace radixrank {
namespace {

std::string distribution_of(const Cluster &cluster, const Order &order) {
    return cluster.regular() ? slurm_distribution(cluster.levels(), order) : "";
}

std::string as_json(const Cluster &cluster, int group_size, const std::vector<Listing> &listings) {
    Json orders = Json::array();
    for (const auto &listing : listings)
        orders.push_back(
            {{"order", listing.order.levels()},
             {"names", or_null(order_names(listing.order, cluster.levels()))},
             {"ring_cost", listing.metrics.ring_cost},
             {"pairs_percent", listing.metrics.pairs_percent()},
             {"similar_group", listing.similar_group},
             {"slurm_distribution", or_null(distribution_of(cluster, listing.order))}});
    return document({{"hierarchy", counts_of(cluster.levels())},
                     {"comm_size", group_size},
                     {"sampled", count_of(listings) < order_count(count_of(cluster.levels()))},
                     {"orders", orders}});
}

std::string as_table(const Cluster &cluster, int group_size, std::vector<Listing> listings) {
    std::stable_sort(listings.begin(), listings.end(), [](const Listing &a, const Listing &b) {
        return a.similar_group < b.similar_group;
    });
    const auto &levels = cluster.levels();
    Row heading = {"group", "order", "by name", "ring cost"};
    for (int level = count_of(levels) - 1; level >= 0; level--)
        heading.push_back("% " + (levels[level].name.empty() ? "level " + std::to_string(level)
                                                             : levels[level].name));
    heading.emplace_back("srun --distribution");
    std::vector<Row> rows = {heading};
    int previous = 0;
    for (const auto &listing : listings) {
        const std::string distribution = distribution_of(cluster, listing.order);
        Row row = {listing.similar_group == previous ? "" : std::to_string(listing.similar_group),
                   listing.order.text(), order_names(listing.order, levels),
                   std::to_string(listing.metrics.ring_cost)};
        for (const double percent : listing.metrics.pairs_percent())
            row.push_back(fixed(percent, 1));
        row.push_back(distribution.empty() ? "none" : distribution);
        rows.push_back(row);
        previous = listing.similar_group;
    }
    return counted(count_of(listings), "order") + " of " +
           (cluster.regular() ? "" : "the irregular ") + describe(levels) +
           ", from packed to spread, for the first " + counted(group_size, "rank") +
           ".\nA % is the share of their pairs that first differ at that level. A group's orders "
           "are similar.\n\n" +
           aligned(rows);
}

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
    print(arguments.has("--json") ? as_json(cluster, group_size, listings)
                                  : as_table(cluster, group_size, listings));
    return 0;
}

} // namespace

Command orders_command() {
    return {
        "orders",
        "list a machine's orders, and what each does to a group of ranks",
        "--hierarchy H | --topology FILE [OPTION...]",
        "Lists every order with two measures of the first group of consecutive ranks. The ring "
        "cost adds up the levels that a message from each rank to the next crosses. The "
        "percentages say at which level the group's pairs of ranks part, innermost first.\n"
        "Orders with equal measures are similar, and one of them is usually enough to try.",
        cluster_options() +
            std::vector<Option>{
                {"--comm-size", "N", "ranks in a group (a node's slots)"},
                {"--sample", "N", "only packed, spread and a fixed sample; needed beyond 8 levels"},
                {"--json", "", "print JSON"}},
        {{"Two nodes of two sockets of four cores, in groups of four",
          "radixrank orders --hierarchy 2,2,4 --comm-size 4"},
         {"Sixteen nodes like this one", "radixrank orders --topology here --nodes 16 --json"}},
        run_orders};
}

} // namespace radixrank
