#include "tool/place/node_options.hpp"

#include "core/base/file.hpp"
#include "tool/export/node_sequence.hpp"

namespace radixrank {
namespace {

struct NodeRequest {
    std::string line_for_each_rank() const { return join(hosts, "\n") + "\n"; }

    const Words &hosts;
    Words distinct_hosts;
    NodeSequence sequence;
    const std::string &file;
    bool keeps_node_order; // of the launch as it was
    bool uses_pmi;
};

struct NodeOptions {
    std::string file_text;
    Words options;
    Variables variables = {}; // one that is empty is kept from the launcher
    std::string warning = {};
};

// Only the default host file counts for all programs of a line.
NodeOptions for_open_mpi(const NodeRequest &request) {
    return {.file_text = request.line_for_each_rank(),
            .options = {"--map-by", "seq:oversubscribe", "--default-hostfile", request.file,
                        "--bind-to", "none"}};
}

// It goes round its host file, and takes each line for a node.
NodeOptions for_hydra(const NodeRequest &request) {
    auto runs = request.sequence.runs();
    if (request.sequence.plane() > 0)
        runs.resize(request.distinct_hosts.size());
    std::string text;
    for (const auto &[node, count] : runs)
        text += request.distinct_hosts[node] + ":" + std::to_string(count) + "\n";
    return {.file_text = text,
            .options = {"-f", request.file, "-bind-to", "none"},
            .warning = request.sequence.check_for_hydra()};
}

NodeOptions for_intel_mpi(const NodeRequest &request) {
    return {.file_text = request.line_for_each_rank(),
            .options = {"-machinefile", request.file},
            .variables = {{"I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", "0"}, {"I_MPI_PERHOST", ""}}};
}

// A plane keeps a node's ranks together for MPI, which a host file may not. It takes the nodes in
// Slurm's order.
NodeOptions for_srun(const NodeRequest &request) {
    const NodeSequence &sequence = request.sequence;
    const int nodes = count_of(request.distinct_hosts);
    NodeOptions placed{.file_text = request.line_for_each_rank(), .options = {"--cpu-bind=none"}};
    // A batch script's, which stand for options that would contradict ours.
    for (const char *name : {"SLURM_NNODES", "SLURM_JOB_NUM_NODES", "SLURM_NTASKS_PER_NODE",
                             "SLURM_HINT", "SLURM_HOSTFILE"})
        placed.variables[name] = "";
    if (sequence.plane() > 0 && request.keeps_node_order &&
        count_of(request.hosts) % (nodes * sequence.plane()) == 0) {
        placed.options.insert(
            placed.options.end(),
            {"--nodes=" + std::to_string(nodes), "--nodelist=" + request.file,
             "--ntasks-per-node=" + std::to_string(count_of(request.hosts) / nodes),
             "--distribution=plane=" + std::to_string(sequence.plane())});
        placed.file_text = join(request.distinct_hosts, "\n") + "\n";
        placed.warning = sequence.check_for_slurm_plane(request.uses_pmi);
    } else {
        placed.options.emplace_back("--distribution=arbitrary");
        placed.variables["SLURM_HOSTFILE"] = request.file;
        placed.warning = sequence.check_for_slurm_host_file();
    }
    return placed;
}

NodeOptions for_flux(const NodeRequest &request) {
    return {.file_text = request.line_for_each_rank(),
            .options = {"--taskmap=hostfile:" + request.file,
                        "--requires=host:" + join(request.distinct_hosts, ",")}};
}

// The distinct hosts by first appearance, and each rank's among them.
std::pair<Words, std::vector<int>> numbered(const Words &hosts) {
    Words distinct;
    std::map<std::string, int> numbers;
    std::vector<int> nodes;
    for (const std::string &host : hosts) {
        const auto [number, is_new] = numbers.try_emplace(host, count_of(numbers));
        if (is_new)
            distinct.push_back(host);
        nodes.push_back(number->second);
    }
    return {distinct, nodes};
}

struct NodePlacer {
    std::string_view launcher;
    NodeOptions (*options_for)(const NodeRequest &);
};

constexpr NodePlacer node_placers[] = {{.launcher = "Open MPI", .options_for = for_open_mpi},
                                       {.launcher = "Hydra", .options_for = for_hydra},
                                       {.launcher = "Intel MPI", .options_for = for_intel_mpi},
                                       {.launcher = "srun", .options_for = for_srun},
                                       {.launcher = "Flux", .options_for = for_flux}};

} // namespace

std::string place_on_nodes(const Survey &survey, const Words &hosts, const std::string &host_file,
                           LaunchLine &line, Variables &environment) {
    const std::string &launcher = survey.launcher;
    const auto *placer =
        std::find_if(std::begin(node_placers), std::end(node_placers),
                     [&](const NodePlacer &row) { return row.launcher == launcher; });
    if (placer == std::end(node_placers))
        throw Error(
            "--via launcher: " + launcher +
                " cannot be told each rank's node, and this order moves ranks between nodes.",
            "Use the preload: leave out --via launcher.");
    const auto [distinct, nodes] = numbered(hosts);
    const NodeOptions placed =
        placer->options_for({.hosts = hosts,
                             .distinct_hosts = distinct,
                             .sequence = NodeSequence(nodes),
                             .file = host_file,
                             .keeps_node_order = distinct == numbered(survey.node_names).first,
                             .uses_pmi = survey.uses_pmi});
    write_file(host_file, placed.file_text);
    line.remove(&OptionSyntax::placing);
    line.remove(&OptionSyntax::placing_flags);
    line.add_options(placed.options);
    if (!line.has(&OptionSyntax::counting))
        line.add_options({"-n", std::to_string(hosts.size())});
    Words restored; // wrappers read them
    for (const auto &[name, value] : placed.variables) {
        if (value.empty() && environment.count(name) != 0)
            restored.push_back(name + "=" + environment[name]);
        environment[name] = value;
        if (value.empty())
            environment.erase(name);
    }
    line.set_for_ranks(restored);
    return placed.warning;
}

} // namespace radixrank
