#include "cli/machine_options.hpp"

#include "core/network/network_source.hpp"
#include "core/plan/plan.hpp"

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
                "Slurm's topology.conf or topology.yaml, ibnetdiscover's output, or pattern:REGEX "
                "for the hosts' names: its switches become levels"},
               {"--hosts", "LIST",
                "the nodes' names: a,b or node[01-04] (those of the present job)"},
               {"--hostfile", "FILE", "the same, from a scheduler's or a launcher's host file"}} +
           node_options();
}

std::vector<Option> route_options() {
    return {{"--routes", "FOLDER", "the output of ibroute for each switch (shortest paths)"},
            {"--threads", "N", "for the search over routes (up to 8 cores)"}};
}

HostList stated_hosts(const Arguments &arguments) {
    return arguments.has("--hosts") ? arguments.read("--hosts", HostList::parse)
                                    : HostList::read(arguments.text("--hostfile"));
}

Words hosts_from(const Arguments &arguments, const Cluster &cluster) {
    const int nodes = cluster.nodes();
    const bool is_stated = arguments.has("--hosts") || arguments.has("--hostfile");
    HostList list = is_stated ? stated_hosts(arguments) : HostList::of_allocation();
    auto &hosts = list.hosts;
    const std::string misfit = "the machine has " + counted(nodes, "node") + ", but the list has " +
                               counted(count_of(hosts), "host");
    if (count_of(hosts) < nodes && !is_stated)
        return {};
    if (count_of(hosts) < nodes)
        throw Error(misfit + ".", "Name a host for each node.");
    if (list.starts_with_launch_node(nodes)) {
        say("warning: " + misfit + ". The first, " + quote(hosts.front().name) +
            ", has one slot, and is left out as a launch node.");
        hosts.erase(hosts.begin());
    } else if (count_of(hosts) > nodes && is_stated) {
        say("warning: " + misfit + ". Those from " + quote(hosts[nodes].name) +
            " on are left out.");
    }
    hosts.resize(nodes);
    const auto small = std::find_if(hosts.begin(), hosts.end(), [&](const HostList::Host &host) {
        return host.has_stated_slots && host.slots < cluster.slots_per_node();
    });
    if (small != hosts.end())
        say("warning: the host list gives " + quote(small->name) + " " +
            counted(small->slots, "slot") + ", but each node of the machine has " +
            std::to_string(cluster.slots_per_node()) + ".");
    return list.names();
}

CoreRequest core_request_from(const Arguments &arguments) {
    CoreRequest core_request;
    if (arguments.has("--reserved"))
        core_request.reserved = arguments.read("--reserved", CpuSet::parse);
    core_request.cores_per_rank = arguments.number("--cores-per-rank", 1, 16384).value_or(1);
    core_request.ranks = arguments.number("--procs").value_or(0);
    return core_request;
}

std::optional<NodeTopology> topology_from(const Arguments &arguments, bool with_gpus) {
    if (!arguments.has("--topology"))
        return std::nullopt;
    const std::string path = arguments.text("--topology");
    return from_source("--topology", [&] {
        return path == "here" ? NodeTopology::this_host(with_gpus) : NodeTopology::from_xml(path);
    });
}

namespace {

std::optional<Hierarchy> hierarchy_from(const Arguments &arguments) {
    if (!arguments.has("--hierarchy"))
        return std::nullopt;
    return arguments.read("--hierarchy", [](const auto &text) { return Hierarchy::parse(text); });
}

bool uses_recorded_machine(const Arguments &arguments, const Recording &recording) {
    const auto options = cluster_options();
    return recording.job && std::none_of(options.begin(), options.end(), [&](const Option &option) {
               return arguments.has(option.name);
           });
}

Placement block_launch_of_hierarchy(const Arguments &arguments, int ranks) {
    const auto hierarchy = Hierarchy::parse(arguments.text("--hierarchy"));
    const auto levels = from_source("--hierarchy", [&] { return hierarchy.fitted_to(ranks); });
    return {Layout(levels, ranks), Map::identity(ranks)};
}

} // namespace

Cluster cluster_from(const Arguments &arguments, std::optional<int> ranks, bool with_gpus) {
    Cluster::Description description{.hierarchy = hierarchy_from(arguments),
                                     .topology = topology_from(arguments, with_gpus),
                                     .nodes = arguments.number("--nodes"),
                                     .core_request = core_request_from(arguments)};
    if (ranks && !description.nodes && !(description.hierarchy && description.hierarchy->size())) {
        description.nodes = 1;
        description.nodes = (*ranks - 1) / Cluster(description).size() + 1;
    }
    Cluster cluster(description);
    if (arguments.has("--network")) {
        const auto hosts = hosts_from(arguments, cluster);
        if (hosts.empty())
            throw Error("--network needs the job's hosts.", "Give --hosts or --hostfile.");
        Network network = read_network(arguments.text("--network"), hosts);
        if (!network.warning.empty())
            say(network.warning);
        cluster.set_network(std::move(network), hosts);
    }
    return cluster;
}

std::optional<int> slots_stated(const Arguments &arguments) {
    const auto hierarchy = hierarchy_from(arguments);
    return hierarchy ? hierarchy->size() : std::nullopt;
}

std::optional<Cluster> cluster_for(const Arguments &arguments, const Recording &recording,
                                   bool with_gpus) {
    if (arguments.has("--routes") && !arguments.has("--network"))
        throw Error("forwarding tables need the network that they belong to.",
                    "Give --network too.");
    const bool hierarchy_alone = hierarchy_from(arguments) && !arguments.has("--topology") &&
                                 !arguments.has("--network") && !arguments.has("--nodes");
    if (hierarchy_alone || uses_recorded_machine(arguments, recording))
        return std::nullopt;
    Cluster cluster = cluster_from(arguments, recording.ranks(), with_gpus);
    if (cluster.size() != recording.ranks())
        throw Error("the traffic is of " + counted(recording.ranks(), "rank") +
                        ", but the machine has " + counted(cluster.size(), "slot") + ".",
                    "Make them equal with --nodes, --cores-per-rank or --reserved.");
    return cluster;
}

MappingTarget target_from(const Arguments &arguments, const Recording &recording,
                          const std::optional<Cluster> &cluster) {
    const auto &job = recording.job;
    if (job && uses_recorded_machine(arguments, recording))
        return {.launch = job->launch};
    MappingTarget target{.launch = cluster
                                       ? cluster->block_launch()
                                       : block_launch_of_hierarchy(arguments, recording.ranks())};
    if (cluster)
        target.routes = cluster->routes(arguments.text("--routes"));
    // On the same nodes the launch is taken to be the recorded one; on others, a block launch.
    if (job && !target.routes &&
        target.launch.layout.node_starts() == job->launch.layout.node_starts())
        target.launch.map = job->launch.map;
    const int cores = count_of(CpuSet::of_this_thread().ids());
    target.place =
        placer_on_threads(arguments.number("--threads", 1, 1024).value_or(std::clamp(cores, 1, 8)));
    return target;
}

Map map_from(const Arguments &arguments, const Placement &launch) {
    Settings settings;
    settings.order = arguments.read("--order", OrderSpec::parse);
    settings.values["order"] = {.text = arguments.text("--order"), .source = "--order"};
    return make_plan(settings, Machine{.found = {.detection = {.launch = launch}}}).placement().map;
}

int group_size_from(const Arguments &arguments, const std::vector<Level> &levels, int slots) {
    int nodes = 1;
    for (int level = 0; level <= node_level(levels); level++)
        nodes *= levels[level].count;
    const int usual = nodes == 1 || nodes >= slots ? levels.back().count : (slots - 1) / nodes + 1;
    return arguments.number("--comm-size", 1, slots).value_or(std::min(usual, slots));
}

} // namespace radixrank
