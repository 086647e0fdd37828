#include "cli/machine_options.hpp"

#include "core/network/host_list.hpp"
#include "core/order/order_spec.hpp"

namespace radixrank {

std::vector<Option> node_options() {
    return {
        {"--topology", "FILE", "a node's hardware, from `lstopo FILE.xml`; `here` for this node"},
        {"--reserved", "LIST", "cores to leave out, by OS number, as in 0,8,16-17"},
        {"--cores-per-rank", "N", "cores for each rank (1)"}};
}

std::vector<Option> cluster_options() {
    return std::vector<Option>{
               {"--hierarchy", "H",
                "the slots, outermost level first: 2,2,4 or node:2,socket:2,core:4"},
               {"--nodes", "N", "how many nodes, with --topology or for a * in the hierarchy"},
               {"--network", "FILE",
                "Slurm's topology.conf or topology.yaml, or ibnetdiscover's output: its switches "
                "become levels"},
               {"--hosts", "LIST", "the nodes' names: a,b or node[01-04] (those of the Slurm job)"},
               {"--hostfile", "FILE", "the same, one to a line"}} +
           node_options();
}

std::vector<Option> route_options() {
    return {{"--routes", "FOLDER", "the output of ibroute for each switch (shortest paths)"},
            {"--threads", "N", "for the search over routes (up to 8 cores)"}};
}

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

CoreRequest core_request_from(const Arguments &arguments) {
    CoreRequest core_request;
    if (arguments.has("--reserved"))
        core_request.reserved = arguments.read("--reserved", CpuSet::parse);
    core_request.cores_per_rank = arguments.number("--cores-per-rank", 1, 16384).value_or(1);
    return core_request;
}

std::optional<NodeTopology> topology_from(const Arguments &arguments) {
    if (!arguments.has("--topology"))
        return std::nullopt;
    const std::string path = arguments.text("--topology");
    return from_source("--topology", [&] {
        return path == "here" ? NodeTopology::this_host() : NodeTopology::from_xml(path);
    });
}

namespace {

std::optional<Hierarchy> hierarchy_from(const Arguments &arguments) {
    if (!arguments.has("--hierarchy"))
        return std::nullopt;
    return arguments.read("--hierarchy", [](const auto &text) { return Hierarchy::parse(text); });
}

Routes routes_from(const Arguments &arguments, const Cluster &cluster) {
    const auto listed = hosts_from(arguments, cluster.nodes());
    std::vector<std::string> hosts;
    for (const int node : cluster.node_order())
        hosts.push_back(listed[node]);
    return Routes::of(Network::read(arguments.text("--network")), hosts,
                      arguments.text("--routes"));
}

MappingTarget stated_target(const Arguments &arguments, int ranks) {
    const auto hierarchy = hierarchy_from(arguments);
    if (hierarchy && !arguments.has("--topology") && !arguments.has("--network") &&
        !arguments.has("--nodes"))
        return {{from_source("--hierarchy", [&] { return hierarchy->fitted_to(ranks); }), ranks},
                Map::identity(ranks),
                {},
                {}};
    const Cluster cluster = cluster_from(arguments, ranks);
    if (cluster.size() != ranks)
        throw Error("the traffic is of " + counted(ranks, "rank") + ", but the machine has " +
                        counted(cluster.size(), "slot") + ".",
                    "Make them equal with --nodes, --cores-per-rank or --reserved.");
    MappingTarget target{cluster.layout(), cluster.block_launch(), {}, {}};
    if (arguments.has("--network"))
        target.routes = routes_from(arguments, cluster);
    return target;
}

} // namespace

Cluster cluster_from(const Arguments &arguments, std::optional<int> ranks) {
    Description description{hierarchy_from(arguments), topology_from(arguments),
                            arguments.number("--nodes"), core_request_from(arguments)};
    if (ranks && !description.nodes && !(description.hierarchy && description.hierarchy->size())) {
        description.nodes = 1;
        description.nodes = (*ranks - 1) / Cluster(description).size() + 1;
    }
    Cluster cluster(description);
    if (arguments.has("--network")) {
        const auto hosts = hosts_from(arguments, cluster.nodes());
        if (hosts.empty())
            throw Error("--network needs the job's hosts.", "Give --hosts or --hostfile.");
        cluster.add_switches(Network::read(arguments.text("--network")).tiers_of(hosts));
    }
    return cluster;
}

std::optional<int> slots_stated(const Arguments &arguments) {
    const auto hierarchy = hierarchy_from(arguments);
    return hierarchy ? hierarchy->size() : std::nullopt;
}

MappingTarget target_from(const Arguments &arguments, const Recording &recording) {
    if (arguments.has("--routes") && !arguments.has("--network"))
        throw Error("forwarding tables need the network that they belong to.",
                    "Give --network too.");
    const auto &job = recording.job;
    const auto options = cluster_options();
    if (job && std::none_of(options.begin(), options.end(),
                            [&](const Option &option) { return arguments.has(option.name); }))
        return {job->layout, job->launcher, {}, {}};
    MappingTarget target = stated_target(arguments, recording.ranks());
    // On the same nodes the launch is taken to be the recorded one; on others, a block launch.
    if (job && !target.routes && target.layout.node_starts() == job->layout.node_starts())
        target.launcher = job->launcher;
    const int threads = arguments.number("--threads", 1, 1024)
                            .value_or(std::clamp(count_of(CpuSet::of_this_thread().ids()), 1, 8));
    target.place = [threads](const NodeProblem &problem) {
        std::vector<int> nodes;
        run_on_threads(threads, [&](const WorkerGroup &workers) {
            if (auto found = place_groups(problem, workers); workers.worker == 0)
                nodes = std::move(found);
        });
        return nodes;
    };
    return target;
}

Map map_from(const Arguments &arguments, const Cluster &cluster, const Layout &layout) {
    return arguments.read("--order", [&](const auto &text) {
        const OrderSpec spec = OrderSpec::parse(text);
        const Map map = map_of(spec, layout);
        const bool by_host =
            spec.kind == OrderSpec::Kind::file || spec.kind == OrderSpec::Kind::none;
        return by_host ? from_file_order(map, slots_of_file(layout, cluster.block_launch())) : map;
    });
}

int group_size_from(const Arguments &arguments, const std::vector<Level> &levels, int slots) {
    int nodes = 1;
    for (int level = 0; level <= node_level(levels); level++)
        nodes *= levels[level].count;
    const int usual = nodes == 1 || nodes >= slots ? levels.back().count : (slots - 1) / nodes + 1;
    return arguments.number("--comm-size", 1, slots).value_or(std::min(usual, slots));
}

} // namespace radixrank
