#include "tool/export/export.hpp"
#include "cli/machine_options.hpp"
#include "core/order/map_file.hpp"
#include "core/traffic/matrix_file.hpp"

namespace radixrank {
namespace {

int run_export(const Arguments &arguments) {
    const ExportFormat &format = export_format(arguments.required("--format"));
    const bool with_gpus = format.name == std::string("gpu");
    const Cluster cluster = cluster_from(arguments, std::nullopt, with_gpus);
    const Placement launch = cluster.block_launch();
    ExportRequest request{.map = to_file_order(launch, map_from(arguments, launch)),
                          .slot_cores = cluster.slot_cores_of_a_node(),
                          .hosts = cluster.hosts().empty() ? hosts_from(arguments, cluster.nodes())
                                                           : cluster.hosts(),
                          .bind = !arguments.has("--no-bind"),
                          .machine = cluster.topology()};
    if (arguments.has("--gpu-matrix"))
        request.gpu_traffic = read_matrix(arguments.text("--gpu-matrix"), cluster.size());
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
