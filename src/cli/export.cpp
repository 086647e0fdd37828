#include "tool/export/export.hpp"
#include "cli/machine_options.hpp"
#include "core/matrix/matrix_file.hpp"
#include "core/order/map_file.hpp"
#include "core/order/order_spec.hpp"

namespace radixrank {
namespace {

// A node's slots, in the order in which ranks take them. --select says which; otherwise an order of
// levels does, as in `radixrank select`.
std::vector<int> slots_by_preference(const Arguments &arguments, const Cluster &cluster) {
    if (arguments.has("--select"))
        return arguments.read("--select", [&](const std::string &text) {
            return map_of(OrderSpec::parse_levels(text), cluster.node_layout()).slots_by_rank();
        });
    std::vector<int> slots = sequence(cluster.slots_per_node());
    if (arguments.read("--order", OrderSpec::parse).permutes_levels()) {
        const Map map = map_from(arguments, cluster.block_launch());
        std::sort(slots.begin(), slots.end(),
                  [&](int a, int b) { return map.ranks_by_slot()[a] < map.ranks_by_slot()[b]; });
    }
    return slots;
}

void keep_slots_for_ranks(const Arguments &arguments, Cluster &cluster) {
    const auto ranks = arguments.number("--procs");
    if (!ranks && arguments.has("--select"))
        throw Error("--select chooses cores for a number of ranks.", "Give --procs N too.");
    if (!ranks)
        return;
    if (*ranks > cluster.slots_per_node())
        throw Error("--procs: " + counted(*ranks, "rank") + " cannot fit in a node's " +
                        counted(cluster.slots_per_node(), "slot") + ".",
                    "Use fewer ranks.");
    std::vector<int> slots = slots_by_preference(arguments, cluster);
    slots.resize(*ranks);
    std::sort(slots.begin(), slots.end());
    cluster.keep_slots_of_each_node(slots);
}

int run_export(const Arguments &arguments) {
    const ExportFormat &format = export_format(arguments.required("--format"));
    const bool with_gpus = format.name == std::string("gpu");
    Cluster cluster = cluster_from(arguments, std::nullopt, with_gpus);
    const int cores_of_node =
        cluster.topology() ? count_of(cluster.topology()->cores())
                           : cluster.slots_per_node() * core_request_from(arguments).cores_per_rank;
    keep_slots_for_ranks(arguments, cluster);
    const Placement launch = cluster.block_launch();
    ExportRequest request{.map = to_file_order(launch, map_from(arguments, launch)),
                          .slot_cores = cluster.slot_cores_of_a_node(),
                          .hosts = cluster.hosts().empty() ? hosts_from(arguments, cluster)
                                                           : cluster.hosts(),
                          .bind = !arguments.has("--no-bind"),
                          .cores_of_node = cores_of_node,
                          .machine = cluster.topology()};
    if (arguments.has("--gpu-matrix"))
        request.gpu_traffic = read_matrix(arguments.text("--gpu-matrix"), cluster.size()).traffic;
    const Export result = format.write(request);
    print(result.text);
    if (!result.advice.empty())
        say(result.advice);
    return 0;
}

} // namespace

Command export_command() {
    std::string formats;
    for (const auto &format : export_formats())
        formats += "\n" + std::string(format.name) + ": " + format.use + ".";
    return {.name = "export",
            .summary = "give an order to a launcher, with no preload",
            .usage = "--hierarchy H | --topology FILE --order ORDER --format NAME [OPTION...]",
            .description = "Prints the placement in a launcher's own notation. Without --topology, "
                           "a node's cores are taken to be numbered from 0 in the hierarchy's "
                           "order, which is not so on every machine. The formats are:" +
                           formats,
            .options =
                cluster_options() +
                std::vector<Option>{
                    {"--order", "ORDER",
                     "1-0-2, socket,node,core, packed, spread, grid:8x4, random:N, file:PATH"},
                    {"--procs", "N", "ranks on each node (as many as fit)"},
                    {"--select", "ORDER",
                     "which of a node's cores they get (those that --order reaches first)"},
                    {"--format", "NAME", "one of the formats above"},
                    {"--gpu-matrix", "FILE", "bytes from GPU to GPU, for the format gpu"},
                    {"--no-bind", "", "place ranks on nodes, but not on cores"}},
            .examples = {{"Options for srun",
                          "radixrank export --hierarchy 2,2,4 --order 1-0-2 --format slurm"},
                         {"A rankfile for two nodes like this one",
                          "radixrank export --topology here --nodes 2 --order spread --format "
                          "rankfile --hosts a,b"}},
            .run = run_export};
}

} // namespace radixrank
