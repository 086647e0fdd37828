#include "cli/launch_options.hpp"
#include "cli/machine_defaults.hpp"
#include "cli/machine_options.hpp"
#include "core/advice/automatic.hpp"
#include "core/base/file.hpp"
#include "core/mapping/rank_list.hpp"
#include "core/order/map_file.hpp"
#include "tool/launch/process.hpp"
#include "tool/reports/advice_report.hpp"

#include <filesystem>

namespace radixrank {
namespace {

LevelCosts costs_from(const Arguments &arguments, const std::vector<Level> &levels) {
    if (arguments.has("--costs") && arguments.has("--distances"))
        throw Error("--costs and --distances both say what the levels cost.", "Leave out one.");
    if (arguments.has("--distances"))
        return arguments.read("--distances",
                              [&](const auto &text) { return LevelCosts::parse(text, levels); });
    if (!arguments.has("--costs"))
        return default_costs(levels);
    const std::string path = arguments.text("--costs");
    return lower(path) == "none" ? LevelCosts::usual(levels) : LevelCosts::read(path, levels);
}

// Those of `options` that were given, as they were written.
Words given(const Arguments &arguments, const std::vector<Option> &options) {
    Words words;
    for (const Option &option : options) {
        if (!arguments.has(option.name))
            continue;
        words.push_back(option.name);
        if (!option.value.empty())
            words.push_back(arguments.text(option.name));
    }
    return words;
}

// The options that auto has as settings.
std::vector<Option> options_of_auto() {
    return {{"--costs", "FILE",
             "the machine's costs, from `radixrank bench --costs`, or none (the site's)"},
            {"--apart", "LIST",
             "ranks to spread evenly over the nodes: 0,5 or 960-1023, or every 64th as 0-1023:64"}};
}

std::vector<Option> options_that_auto_lacks() {
    return {
        {"--distances", "LIST", "in place of --costs, a byte's cost at each level, as in 100,10,1"},
        {"--effort", "EFFORT", "of the search for a map: low, default or high"},
        {"--orders-only", "", "seek no map"}};
}

AdviceRequest request_from(const Arguments &arguments, const Advice &advice) {
    std::error_code ignored;
    const bool is_on_path =
        std::filesystem::equivalent(find_program("radixrank"), own_path(), ignored);
    AdviceRequest request{.radixrank = is_on_path ? "radixrank" : own_path(),
                          .profile = arguments.text("recording"),
                          .map_file = arguments.text("--output"),
                          .own_hierarchy = arguments.has("--hierarchy"),
                          .settings = given(arguments, options_of_auto())};
    for (const char *option : {"--network", "--routes"})
        if (arguments.has(option))
            request.settings.insert(request.settings.end(), {option, arguments.text(option)});
    if (!arguments.has("--store") && !given(arguments, options_that_auto_lacks()).empty())
        request.repeat = given(arguments, cluster_options() + route_options() + options_of_auto() +
                                              options_that_auto_lacks());
    try {
        const Entry entry(std::filesystem::canonical(request.profile, ignored));
        KnownProgram program = KnownProgram::with(entry);
        if (KnownProgram::Job *job = program.job(entry.name()))
            request.of_learn = JobSummary::of(program, *job, [&] { return Prospect::of(advice); });
    } catch (const Error &) {
        request.of_learn.reset(); // it is no entry
    }
    return request;
}

int run_advise(const Arguments &arguments) {
    const std::string path = arguments.required("recording");
    const int top = arguments.number("--top").value_or(4);
    const auto effort = arguments.has("--effort")
                            ? std::optional(arguments.read("--effort", parse_effort))
                            : std::nullopt;
    const RankList apart =
        arguments.has("--apart") ? arguments.read("--apart", RankList::parse) : RankList();
    Recording recording = read_recording(path, slots_stated(arguments));
    const Arguments machine = with_default_network(arguments);
    const MappingTarget target = target_from(machine, recording, cluster_for(machine, recording));
    const AdviceOptions options{
        .costs = costs_from(arguments, target.launch.layout.levels()),
        .effort = effort,
        .orders_only = arguments.has("--orders-only"),
        .apart = from_source("--apart " + printable(arguments.text("--apart")),
                             [&] { return apart.within(recording.ranks()); }),
        .kinds = recording.job ? recording.job->programs : std::vector<int>()};
    const Workload workload = Workload::take_from(recording);
    const Advice advice = advise(workload, recording, target, options);
    const AdviceReport report{.recording = recording,
                              .workload = workload,
                              .target = target,
                              .advice = advice,
                              .request = request_from(arguments, advice)};
    if (arguments.has("--store"))
        store_advice(advice.best(), recording, path, target, options.apart);
    if (arguments.has("--output"))
        write_file(arguments.text("--output"), map_file_text(target.launch, advice.best().map()));
    if (arguments.has("--html"))
        write_file(arguments.text("--html"), report.html());
    print(arguments.has("--json") ? report.json() : report.text(top));
    return 0;
}

} // namespace

Command advise_command() {
    return {
        .name = "advise",
        .summary = "say where a recorded run's time goes, and predict the best order",
        .usage = "RECORDING [OPTION...]",
        .description =
            "Says where the recorded run's time went and what held it back most. It predicts the "
            "whole run under many orders and maps, names the quickest with its saving, and gives "
            "the command that applies its advice. It launches "
            "nothing. RADIXRANK_ORDER=auto applies the same advice.\n"
            "The hierarchy is the recorded one unless you give another. A matrix has none. "
            "The costs, and with --hosts or --hostfile the network and routes, default to the "
            "settings of radixrank(7), which the site config may hold. The value none cancels one.",
        .options =
            std::vector<Option>{
                {"recording", "RECORDING",
                 "a folder that RADIXRANK_RECORD wrote, or bytes from rank to rank: "
                 "a table, a list of pairs, Matrix Market, or Open MPI's monitoring"}} +
            cluster_options() + route_options() + options_of_auto() + options_that_auto_lacks() +
            std::vector<Option>{
                {"--store", "",
                 "keep the advice in the recording, so that auto need not work it out"},
                {"--output", "FILE", "write the best map, for file:FILE"},
                {"--html", "FILE", "write a report with each rank's time, and heat maps"},
                {"--top", "N", "placements in the table (4)"},
                {"--json", "", "print JSON, with all candidates"}},
        .examples = {{"After a run with RADIXRANK_RECORD=rec",
                      "radixrank advise rec --html advice.html"},
                     {"For a matrix from elsewhere",
                      "radixrank advise bytes.csv --hierarchy 4,2,8"}},
        .run = run_advise};
}

} // namespace radixrank
