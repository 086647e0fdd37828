#include "core/export/export.hpp"
#include "cli/machine_options.hpp"
#include "core/export/host_list.hpp"

namespace radixrank {
namespace {

std::vector<std::string> hosts_from(const Arguments &arguments, int nodes) {
    if (!arguments.has("--hosts") && !arguments.has("--hostfile")) {
        const char *allocation = std::getenv("SLURM_JOB_NODELIST");
        auto hosts = from_source("SLURM_JOB_NODELIST",
                                 [&] { return expand_hosts(allocation ? allocation : ""); });
        hosts.resize(count_of(hosts) < nodes ? 0 : nodes);
        return hosts;
    }
    auto hosts = arguments.has("--hosts") ? arguments.read("--hosts", expand_hosts)
                                          : read_host_file(arguments.text("--hostfile"));
    if (count_of(hosts) < nodes)
        throw Error("the machine has " + counted(nodes, "node") + ", but the list has " +
                        counted(count_of(hosts), "host") + ".",
                    "Name a host for each node.");
    hosts.resize(nodes);
    return hosts;
}

int run(const Arguments &arguments) {
    const ExportFormat &format = export_format(arguments.required("--format"));
    const Cluster cluster = cluster_from(arguments);
    const Export result =
        format.write({map_from(arguments, cluster.layout()), cluster.seats_of_a_node(),
                      hosts_from(arguments, cluster.nodes()), !arguments.has("--no-bind")});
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
    return {
        "export",
        "give an order to a launcher, with no preload",
        "--hierarchy H | --topology FILE --order ORDER --format NAME [OPTION...]",
        "Prints the placement in a launcher's own notation. Without --topology, a node's cores are "
        "taken to be numbered from 0 in the hierarchy's order, which is not so on every machine. "
        "The formats are:" +
            formats,
        cluster_options() +
            std::vector<Option>{
                {"--order", "ORDER",
                 "1-0-2, socket,node,core, packed, spread, random:SEED or file:PATH"},
                {"--format", "NAME", "one of the formats above"},
                {"--hosts", "LIST",
                 "the nodes' names: a,b or node[01-04] (those of the Slurm job)"},
                {"--hostfile", "FILE", "the same, one to a line"},
                {"--no-bind", "", "place ranks on nodes, but not on cores"}},
        {{"Options for srun", "radixrank export --hierarchy 2,2,4 --order 1-0-2 --format slurm"},
         {"A rankfile for two nodes like this one",
          "radixrank export --topology here --nodes 2 --order spread --format rankfile --hosts "
          "a,b"}},
        run};
}

} // namespace radixrank
