#include "tool/map/mapping_job.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/mapping/magc.hpp"
#include "core/mapping/pinned_search.hpp"
#include "tool/draw/table.hpp"
#include "tool/map/matrix_summary.hpp"

#include <cmath>

namespace radixrank {
namespace {

const char *const estimate_note =
    "\nThese figures are estimates from a sample of the pairs, since there are too many to hold.\n"
    "The map was fitted to that sample, so a saving of a few percent may not be real.\n";

} // namespace

MappingJob::MappingJob(Recording &recording, MappingTarget where)
    : target(std::move(where)), costs(LevelCosts::usual(target.launch.layout.levels())),
      traffic(Workload::take_from(recording).flattened()),
      gpu_traffic(std::move(recording.gpu_traffic)) {
    for (double &distance : costs.per_byte)
        distance *= 50;
    summary = recording.matrix ? *recording.matrix : MatrixSummary::of(traffic, "a recording");
}

void MappingJob::add_gpu_traffic(const Matrix &more) {
    traffic.add(more.traffic);
    gpu_traffic.add(more.traffic);
    gpu_summary = more.summary();
}

Map MappingJob::solve(const MapperOptions &options) const {
    const Layout &layout = target.launch.layout;
    const Graph graph(traffic);
    const auto spread = [&](const Map &map) {
        return apart ? remapped_within(graph, layout, costs.per_byte, {*apart}, map, options) : map;
    };
    // Routes move a node's ranks only to a node of its shape, which has the same share of `apart`.
    const auto finish = [&](const Map &map) {
        return refined(map, traffic, gpu_traffic, target, costs, options);
    };
    const auto cost = [&](const Map &map) { return cost_of(graph, layout, costs.per_byte, map); };
    Map fallback = spread(target.launch.map);
    Map found = spread(map_graph(graph, layout, costs.per_byte, target.launch.map, options));
    const auto load = [&](const Map &map) {
        return target.routes ? congestion_of(*target.routes, between_nodes(traffic, layout, map))
                             : Congestion();
    };
    const double cost_before = cost(fallback);
    const Congestion load_before = load(fallback);
    const auto is_no_worse = [&](const Map &map) {
        return cost(map) <= cost_before &&
               load(map).hybrid(load_before) <= load_before.hybrid(load_before);
    };
    // The last step serves the routes and the GPUs, and may raise the cost to do so.
    if (cost(found) <= cost_before) {
        if (Map map = finish(found); is_no_worse(map))
            return map;
        if (is_no_worse(found))
            return found;
    }
    const Map map = finish(fallback);
    return is_no_worse(map) ? map : fallback;
}

void MappingJob::choose_gpus(const Cluster &cluster, const Map &map) {
    const auto &topology = cluster.topology();
    if (!gpu_traffic.flows.empty() && topology && !topology->gpus().empty())
        gpus = gpus_by_rank(*topology, cluster.slot_cores_of_a_node(), map, gpu_traffic);
}

std::vector<std::pair<std::string, double>> MappingJob::figures(const Map &map) const {
    const Layout &layout = target.launch.layout;
    Distances leaves_node(layout.depth());
    std::fill_n(leaves_node.begin(), node_level(layout.levels()) + 1, 1);
    std::vector<std::pair<std::string, double>> list = {
        {"cost", cost_of(traffic, layout, costs.per_byte, map)},
        {"bytes_between_nodes", cost_of(traffic, layout, leaves_node, map)}};
    if (target.routes) {
        const Congestion load = congestion_of(*target.routes, between_nodes(traffic, layout, map));
        list.insert(list.end(), {{"hop_bytes", load.hop_bytes},
                                 {"maximum_congestion", load.maximum},
                                 {"mean_congestion", load.mean},
                                 {"congestion_variance", load.variance}});
    }
    if (apart)
        list.emplace_back("most_apart_on_a_node", highest_load(*apart, target.launch.layout, map));
    return list;
}

std::string MappingJob::table(const Map &map) const {
    const auto before = figures(target.launch.map);
    const auto after = figures(map);
    std::vector<Row> rows = {{"", "launcher", "map", "%"}};
    for (std::size_t i = 0; i < before.size(); i++) {
        const bool is_congestion = before[i].first.find("congestion") != std::string::npos;
        const int decimals = is_congestion && before[i].second < 1000 ? 2 : 0;
        rows.push_back(
            {replaced(before[i].first, "_", " "), fixed(before[i].second, decimals),
             fixed(after[i].second, decimals),
             before[i].second > 0 ? fixed(100 * after[i].second / before[i].second, 1) : ""});
    }
    return summary.text() + "\n" +
           (gpu_summary ? "For the GPUs: " + gpu_summary->text() + "\n" : "") +
           counted(map.size(), "rank") + " on " + describe(target.launch.layout.levels()) +
           ", at distances " +
           join(costs.per_byte, ",",
                [](double distance) {
                    return fixed(distance,
                                 std::abs(distance - std::round(distance)) < 1e-9 ? 0 : 3);
                }) +
           ".\n\n" + aligned(rows) + (traffic.estimated ? estimate_note : "") +
           (gpus.empty() ? "" : "\nEach rank's GPU: " + join(gpus, ",") + "\n");
}

std::string MappingJob::json(const Map &map) const {
    Json root = {{"hierarchy", counts_of(target.launch.layout.levels())},
                 {"distances", costs.per_byte}};
    for (const auto &[name, placed] : {std::pair{"before", &target.launch.map}, {"after", &map}})
        for (const auto &[figure, value] : figures(*placed))
            root[name][figure] = value;
    root["estimated"] = traffic.estimated;
    root["gpus"] = gpus.empty() ? Json() : Json(gpus);
    root["read"] = summary_json(summary);
    root["read_gpu"] = summary_json(gpu_summary);
    return document(root);
}

} // namespace radixrank
