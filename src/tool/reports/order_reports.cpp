#include "tool/reports/order_reports.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/order/order_spec.hpp"
#include "tool/draw/table.hpp"
#include "tool/export/distribution.hpp"

namespace radixrank {
namespace {

std::string distribution_of(const Cluster &cluster, const Order &order) {
    return cluster.regular() ? slurm_distribution(cluster.levels(), order) : "";
}

Metrics metrics_of(const MachinePicture &picture) {
    return measure(picture.placement.layout, picture.placement.map, picture.group_size);
}

} // namespace

std::string orders_json(const Cluster &cluster, int group_size,
                        const std::vector<Listing> &listings) {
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

std::string orders_table(const Cluster &cluster, int group_size, std::vector<Listing> listings) {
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

std::string explanation_json(const MachinePicture &picture) {
    const Metrics metrics = metrics_of(picture);
    return document({{"hierarchy", counts_of(picture.placement.layout.levels())},
                     {"comm_size", picture.group_size},
                     {"ring_cost", metrics.ring_cost},
                     {"pairs_percent", metrics.pairs_percent()},
                     {"map", picture.placement.map.ranks_by_slot()}});
}

std::string explanation_text(const MachinePicture &picture, bool colour) {
    return picture.terminal(colour) + "\nA " + (colour ? "colour" : "letter") +
           " marks a group of " + counted(picture.group_size, "consecutive rank") +
           ". The first group's ring cost is " + std::to_string(metrics_of(picture).ring_cost) +
           ".\n";
}

std::string selection_json(const Layout &node, const Order &order,
                           const std::vector<SlotCores> &chosen) {
    Json ranks = Json::array();
    for (const SlotCores &slot : chosen)
        ranks.push_back(
            {{"rank", ranks.size()}, {"cores", slot.os_ids()}, {"threads", slot.threads().ids()}});
    return document(
        {{"hierarchy", counts_of(node.levels())}, {"order", order.levels()}, {"ranks", ranks}});
}

} // namespace radixrank
