#include "tool/place/placed_launch.hpp"

#include "core/base/file.hpp"
#include "core/plan/report.hpp"
#include "tool/bind/pin_file.hpp"
#include "tool/place/node_options.hpp"

namespace radixrank {
namespace {

const char *const placed_report = "report.json";

bool needs_library(const Settings &settings, const LaunchLine &line) {
    return settings.features.any() || !settings.rules.empty() || !settings.inspection.empty() ||
           (settings.gpu && !line.has_bind()) ||
           (names_file(settings.values, "learn") && !settings.is_from_site("learn") &&
            settings.order.kind != OrderSpec::Kind::none);
}

std::string pin_file_for(const Report &report) {
    std::vector<PinnedNode> nodes;
    std::map<std::string, int> numbers;
    for (int slot = 0; slot < report.placement.size(); slot++) {
        const Report::Process &process = report.processes[slot];
        const auto [number, is_new] = numbers.try_emplace(process.host, count_of(nodes));
        if (is_new)
            nodes.push_back({.host = process.host});
        nodes[number->second].ranks.push_back(report.placement.map.ranks_by_slot()[slot]);
        nodes[number->second].cpus.push_back(CpuSet::parse(process.cores));
    }
    return pin_file_text(nodes);
}

// A launcher gives out GPUs by a rank's place among its node's ranks.
bool keeps_places_on_nodes(const Job &job, const Plan &plan) {
    std::vector<int> last_rank(job.hosts.size(), -1);
    for (std::size_t process = 0; process < job.positions.size(); process++)
        if (const int rank = plan.ranks_by_process[process];
            std::exchange(last_rank[job.positions[process].node], rank) > rank)
            return false;
    return true;
}

// If only some ranks of the real launch were stopped by `bind`, the others could wait for them.
void check_trial(const Survey &trial, const Report &report) {
    const Job &job = trial.job;
    for (int slot = 0; slot < report.placement.size(); slot++) {
        const int rank = report.placement.map.ranks_by_slot()[slot];
        const Report::Process &wanted = report.processes[slot];
        if (rank >= count_of(job.cores) || job.hosts[job.positions[rank].node] != wanted.host ||
            job.cores[rank] != wanted.cores)
            throw Error(
                "--via launcher: in a trial launch, rank " + std::to_string(rank) + " was not on " +
                    printable(wanted.host) + " with the CPUs " + printable(wanted.cores) + ".",
                "Leave out the line's own options for hosts and binding, or use the preload.",
                Fault::system);
    }
}

} // namespace

void LauncherPlacer::warn(const std::string &warning) {
    if (!warning.empty() && warnings_.insert(warning).second)
        say(warning);
}

const Survey &LauncherPlacer::survey_for(const LaunchSetup &setup, const Settings &settings) {
    const std::string cores_per_rank = std::to_string(settings.cores_per_rank);
    const std::string key = settings.select + " " + cores_per_rank;
    if (surveys_.count(key) == 0) {
        const Launch launch = forwarding(setup.launch, own_variables(setup));
        LaunchLine line(launch.command);
        if (!settings.select.empty() && !line.has_bind())
            line.bind_with(
                {"--no-gpu", "--select", settings.select, "--cores-per-rank", cores_per_rank});
        surveys_.emplace(
            key, Survey::of(line, launch.environment, folder_ + "survey.log", setup.timeout));
    }
    return surveys_.at(key);
}

Launch LauncherPlacer::placed(const LaunchSetup &setup) {
    Variables own = own_variables(setup);
    const Settings settings = settings_of(own);
    const Survey &survey = survey_for(setup, settings);
    if (survey.has_part_of_node)
        throw Error("--via launcher: this step has only some of a node's cores, and Slurm may give "
                    "the next one others.",
                    "Give the step whole nodes, or use the preload.");
    Settings for_ranks = settings;
    for_ranks.gpu = false; // the library or `bind` gives those out, once the ranks are in place
    Job job = survey.job;
    job.is_placed_by_launcher = true;
    const Plan plan = make_plan(for_ranks, job);
    for (const std::string &warning : plan.warnings)
        warn(warning);
    if (settings.verbose)
        say(summary(settings, plan) + ", through " + survey.launcher);

    LaunchLine line(setup.launch.command);
    Launch launch = setup.launch;
    Words hosts(survey.node_names.size());
    for (std::size_t process = 0; process < hosts.size(); process++)
        hosts[plan.ranks_by_process[process]] = survey.node_names[process];
    if (hosts != survey.node_names)
        warn(place_on_nodes(survey, hosts, folder_ + "hosts", line, launch.environment));
    if (survey.binds_gpus && !line.has_bind() && !keeps_places_on_nodes(job, plan))
        warn("warning: the launcher gives each rank its GPU, and this order moves ranks among a "
             "node's "
             "cores, so some may be far from theirs.\nLet each rank see all of its node's GPUs, "
             "and put "
             "`radixrank bind --` in front of the program.");
    for (const char *wrapper : {"taskset", "numactl", "hwloc-bind"})
        if (line.runs(wrapper))
            warn("warning: " + std::string(wrapper) +
                 " comes after the pin, and may undo it.\nBind through the launcher, or with "
                 "`radixrank bind --`.");
    if (survey.launcher == "Intel MPI")
        launch.environment["I_MPI_PIN"] = "0"; // it would pin again in MPI_Init

    const Report report = Report::of(settings, plan, job);
    const std::string report_text = to_json(report);
    write_file(folder_ + "ranks.map", pin_file_for(report));
    write_file(folder_ + placed_report, report_text);
    if (!settings.report.empty())
        from_source(settings.source("report"), [&] { write_file(settings.report, report_text); });
    const bool has_library = needs_library(settings, line);
    line.bind_with({"--map", folder_ + "ranks.map"}, {"--pin-only"});
    if (plan.moved() > 0 && tried_.count(report_text) == 0) {
        check_trial(Survey::of(line, forwarding(launch, own).environment, folder_ + "survey.log",
                               setup.timeout),
                    report);
        tried_.insert(report_text);
    }
    launch.command = line.words();
    // A module may have preloaded the library too, which must not apply the order a second time.
    own[variable_of("placed")] = folder_ + placed_report;
    return has_library ? inject(launch, setup.library, own) : forwarding(launch, own);
}

Launch LauncherPlacer::placed_or_as_launched(const LaunchSetup &setup) {
    Variables own = own_variables(setup);
    const Settings settings = settings_of(own);
    if (settings.values.count("order") == 0)
        throw Error("--via launcher needs an order.", "Give --order, or leave out --via.");
    try {
        if (settings.order.kind != OrderSpec::Kind::none || !settings.select.empty() ||
            !settings.report.empty())
            return placed(setup);
    } catch (const Error &error) {
        if (settings.ends_job(RR_BAD_SETTING))
            throw;
        say(std::string(error.what()) + "\nThe job goes on in the launcher's order.");
    }
    own[variable_of("order")] = "none";
    return settings.features.any() ? inject(setup.launch, setup.library, own)
                                   : forwarding(setup.launch, own);
}

// `bind` fails any rank that it cannot put where the report has it.
RunResult LauncherPlacer::run_verified(LaunchSetup setup, const std::string &order,
                                       const std::string &log) {
    setup.settings[variable_of("order")] = order;
    setup.settings[variable_of("on_error")] = "abort";
    RunResult result;
    try {
        const Launch launch = placed(setup);
        result.report = read_report(folder_ + placed_report);
        result.finished = run_logged(launch, log, setup.timeout);
        result.failure = result.finished.failure();
    } catch (const Error &error) {
        write_file(log, std::string(error.what()) + "\n");
        result.failure = split(error.what(), "\n").front();
        result.finished.exit_status = error.exit_status();
    }
    return result;
}

} // namespace radixrank
