#include "tool/place/survey.hpp"

#include "core/base/json.hpp"
#include "core/launcher/launched_rank.hpp"
#include "core/launcher/slurm_step.hpp"
#include "core/network/own_addresses.hpp"
#include "core/topology/pinning.hpp"
#include "tool/bind/pin_file.hpp"
#include "tool/launch/process.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

const char *const survey_format = "radixrank-rank";

// A launcher may put a label in front.
std::map<int, Json> descriptions_in(const std::string &log) {
    const std::string text = read_system_file(log);
    const std::string start = compact({{"format", survey_format}});
    std::map<int, Json> by_rank;
    for (const auto line : split(text, "\n"))
        if (const auto first = line.find(start.substr(0, start.size() - 1));
            first != std::string::npos)
            visit_json_text(std::string(line.substr(first)), survey_format, 1, "Use the preload.",
                            [&](const Json &root) { by_rank.emplace(root.at("rank"), root); });
    return by_rank;
}

// Intel's Hydra takes other options than MPICH's.
std::string launcher_name(const LaunchedRank &rank, const Variables &variables) {
    const bool is_intels =
        rank.launcher->name == "Hydra" && variables.count("HYDRA_BSTRAP_PGID") != 0;
    return is_intels ? "Intel MPI" : std::string(rank.launcher->name);
}

} // namespace

std::string description_of_this_rank() {
    const Variables variables = current_environment();
    const auto rank = LaunchedRank::of(variables);
    if (!rank || !rank->rank)
        throw Error("the launcher does not say which of the job's ranks this is.",
                    "Use the preload, which asks MPI.");
    // Open MPI 5 can hang for good if ranks end as soon as they have started.
    if (rank->launcher->name == "Open MPI")
        ::usleep(200000 + 10000 * std::min(rank->local_ranks, 512));
    const SlurmStep step(variables);
    const PinnedProcess own = PinnedProcess::this_process();
    const NodeTopology machine = NodeTopology::this_host();
    const bool has_part_of_node = rank->launcher == &srun() && !step.bound_cpus.empty() &&
                                  step.cpus_on_node < count_of(machine.cores());
    return compact({{"format", survey_format},
                    {"version", 1},
                    {"rank", *rank->rank},
                    {"ranks", rank->ranks},
                    {"launcher", launcher_name(*rank, variables)},
                    {"pmi", variables.count("PMI_FD") != 0},
                    {"part_of_node", has_part_of_node},
                    {"host", this_host_name()},
                    {"node_name", rank->node_name.empty() ? this_host_name() : rank->node_name},
                    {"slurm_name", step.node_name},
                    {"slurm_address", step.switch_address},
                    {"slingshot", own_slingshot_addresses()},
                    {"cpus", own.cpus.text()},
                    {"parts", machine.locate({own.cpus}).front().parts},
                    {"gpus", join(own.gpu_variables, " ") + own.reachable_gpus}}) +
           "\n";
}

Survey Survey::of(LaunchLine line, const Variables &environment, const std::string &log,
                  double timeout) {
    line.remove(&OptionSyntax::redirecting);
    line.replace_programs({own_path(), survey_option});
    const Launch launch{.command = line.words(), .environment = environment};
    std::string failure = run_logged(launch, log, timeout).failure();
    const auto ranks = failure.empty() ? descriptions_in(log) : std::map<int, Json>();
    if (failure.empty() && (ranks.empty() || ranks.rbegin()->first + 1 != count_of(ranks) ||
                            ranks.begin()->second.at("ranks") > count_of(ranks)))
        failure = "not every rank's output came back";
    if (!failure.empty())
        throw Error("--via launcher: a trial launch failed: " + failure + ".",
                    "It was: " + printable(shell_line(launch.command), 1000) + "\n" + tail_of(log),
                    Fault::system);

    Survey survey{.launcher = ranks.begin()->second.at("launcher"),
                  .uses_pmi = ranks.begin()->second.at("pmi")};
    Job &job = survey.job;
    std::map<std::string, int> nodes;
    std::map<std::string, int> bindings;
    Words gpus_by_node;
    for (const auto &[rank, own] : ranks) {
        const auto [node, is_new] = nodes.try_emplace(own.at("host"), count_of(nodes));
        if (is_new) {
            job.hosts.push_back(own.at("host"));
            job.slurm_names.push_back(own.at("slurm_name"));
            job.slurm_addresses.push_back(own.at("slurm_address"));
            job.slingshot_addresses.push_back(own.at("slingshot"));
            gpus_by_node.push_back(own.at("gpus"));
        }
        job.cores.push_back(own.at("cpus"));
        Location location{
            .binding = bindings.try_emplace(own.at("cpus"), count_of(bindings)).first->second};
        own.at("parts").get_to(location.parts);
        job.positions.push_back({.node = node->second, .location = location});
        survey.has_part_of_node = survey.has_part_of_node || own.at("part_of_node").get<bool>();
        survey.node_names.push_back(own.at("node_name"));
        survey.binds_gpus = survey.binds_gpus || own.at("gpus") != gpus_by_node[node->second];
    }
    return survey;
}

} // namespace radixrank
