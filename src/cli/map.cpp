#include "cli/machine_defaults.hpp"
#include "cli/machine_options.hpp"
#include "core/base/file.hpp"
#include "core/mapping/rank_list.hpp"
#include "core/matrix/matrix_file.hpp"
#include "core/order/map_file.hpp"
#include "tool/map/mapping_job.hpp"

namespace radixrank {
namespace {

int run_map(const Arguments &arguments) {
    const MapperOptions options{
        .effort = from_source("--effort",
                              [&] { return parse_effort(arguments.text("--effort", "default")); }),
        .seed = static_cast<std::uint64_t>(arguments.number("--seed", 0).value_or(1))};
    if (arguments.has("--score") && arguments.has("--output"))
        throw Error("--score makes no map for --output.", "Leave out one.");
    const auto apart = arguments.has("--apart")
                           ? std::optional(arguments.read("--apart", RankList::parse))
                           : std::nullopt;
    Recording recording = read_recording(arguments.required("--matrix"), slots_stated(arguments));
    const bool with_gpus = arguments.has("--gpu-matrix") || !recording.gpu_traffic.flows.empty();
    const Arguments machine = with_default_network(arguments);
    const auto cluster = cluster_for(machine, recording, with_gpus);
    MappingJob job(recording, target_from(machine, recording, cluster));
    const Placement &launch = job.target.launch;
    const auto &levels = launch.layout.levels();
    if (arguments.has("--distances"))
        job.costs = arguments.read(
            "--distances", [&](const auto &text) { return LevelCosts::parse(text, levels); });
    if (apart)
        job.apart = arguments.read("--apart", [&](const auto &) {
            return Quota::even(apart->within(launch.map.size()), launch.layout);
        });
    if (arguments.has("--gpu-matrix"))
        job.add_gpu_traffic(read_matrix(arguments.text("--gpu-matrix"), recording.ranks()));

    const Map map =
        arguments.has("--score")
            ? from_file_order(launch, read_map_file(arguments.text("--score"), recording.ranks()))
            : job.solve(options);
    if (arguments.has("--output"))
        write_file(arguments.text("--output"), map_file_text(launch, map));
    if (cluster)
        job.choose_gpus(*cluster, map);
    print(arguments.has("--json") ? job.json(map) : job.table(map));
    return 0;
}

} // namespace

Command map_command() {
    return {
        .name = "map",
        .summary = "place any traffic matrix on a machine, its network and its GPUs",
        .usage = "--hierarchy H | --topology FILE --matrix FILE --output FILE [OPTION...]",
        .description =
            "Finds a map with a low cost, which is the sum of bytes times distance. The map has "
            "rank 0 in slot 0, and is the same for the same seed. It is never worse than the "
            "launcher's, unless that one crowds the ranks of --apart. Use it with "
            "RADIXRANK_ORDER=file:FILE, or with `radixrank export`.\n"
            "With --network it also places the nodes' groups of ranks by the routes, and prints "
            "the hop-bytes and the maximum, mean and variance of the links' congestion. "
            "Neither the cost nor the sum of those four, each as a share of the launcher's, then "
            "rises. "
            "With --hosts or --hostfile, the network and routes default to the settings of "
            "radixrank(7), which the site config may hold. The value none cancels one.",
        .options = cluster_options() + route_options() +
                   std::vector<Option>{
                       {"--matrix", "FILE",
                        "bytes from rank to rank: a table, a list of pairs, Matrix Market, Open "
                        "MPI's monitoring, or a recording"},
                       {"--gpu-matrix", "FILE", "further bytes, from GPU to GPU"},
                       {"--distances", "LIST",
                        "a byte's cost at each level, outermost first (100 between nodes, 10 to 5 "
                        "inside)"},
                       {"--apart", "LIST",
                        "ranks to spread evenly over the nodes: 0,5 or 960-1023, or every 64th as "
                        "0-1023:64"},
                       {"--output", "FILE", "the map file to write"},
                       {"--score", "FILE", "judge this map file, and seek none"},
                       {"--effort", "EFFORT", "low, default or high"},
                       {"--seed", "N", "(1)"},
                       {"--json", "", "print JSON"}},
        .examples = {{"A mesh on 16 switches of 8 nodes",
                      "radixrank map --hierarchy 16,8,2,16 --distances 100,50,10,1 --matrix "
                      "mesh.mtx --output mesh.map"},
                     {"By a fabric's real routes",
                      "radixrank map --hierarchy 64,12 --matrix rec --network fabric.txt --routes "
                      "ibroute --hosts 'node[001-064]' --output job.map"}},
        .run = run_map};
}

} // namespace radixrank
