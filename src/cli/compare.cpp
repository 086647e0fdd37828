#include "cli/launch_options.hpp"
#include "core/base/quantity.hpp"
#include "core/order/catalogue.hpp"
#include "core/order/hierarchy.hpp"
#include "tool/compare/comparison.hpp"
#include "tool/compare/selections.hpp"
#include "tool/launch/candidates.hpp"

#include <filesystem>

namespace radixrank {
namespace {

double parse_tolerance(const std::string &text) {
    const auto number = parse_number(text);
    if (!number || *number < 0)
        throw Error("this is not a tolerance.", "Write a number such as 1e-6.");
    return *number;
}

Configuration parse_baseline(const std::string &text) {
    const auto orders = parse_configurations(text);
    if (orders.size() != 1)
        throw Error("there can be only one baseline.", "Give the others to --orders.");
    if (!orders.front().settings.empty())
        throw Error("the baseline's hierarchy is that of the comparison.",
                    "Give it to --hierarchy.");
    return orders.front();
}

bool is_automatic(const Configuration &configuration) {
    return OrderSpec::parse(configuration.order).kind == OrderSpec::Kind::automatic;
}

// --profile is what auto decides from if --orders names that, and otherwise says what to try.
void use_profile(const Arguments &arguments, Comparison &c) {
    c.profile = arguments.text("--profile");
    auto recording = std::make_shared<Recording>(read_recording(c.profile, {}));
    if (c.orders.empty()) {
        c.recording = std::move(recording);
        c.most_orders = arguments.number("--max-orders", 1, 720).value_or(3);
    } else if (std::none_of(c.orders.begin(), c.orders.end(), is_automatic)) {
        throw Error("--profile and --orders both say what to try.",
                    "Leave out one, or put auto among the orders.");
    }
    for (Configuration &order : c.orders)
        if (is_automatic(order))
            order.settings[variable_of("profile")] = std::filesystem::absolute(c.profile).string();
}

std::optional<OutputMatch> match_for(const Arguments &arguments, const std::string &option) {
    if (arguments.text(option).empty())
        return std::nullopt;
    return from_source(option, [&] { return OutputMatch(arguments.text(option)); });
}

// The file to which the option `pattern` applies; empty for the run's output.
std::string file_for(const Arguments &arguments, const std::string &pattern) {
    const std::string option = pattern + "-file";
    if (!arguments.has(option))
        return "";
    return arguments.read(option, [&](const std::string &path) {
        if (path.empty())
            throw Error("the file is not named.", "Name the file that each run writes.");
        if (arguments.text(pattern).empty())
            throw Error("nothing says what to read from it.", "Give " + pattern + " REGEX too.");
        return path;
    });
}

// One order for --select holds for every run. Several, or "all", are candidates.
void read_launch_and_selections(Arguments arguments, Comparison &c) {
    const Words stated = arguments.all("--select");
    c.searches_selections = stated.size() == 1 && lower(stated.front()) == "all";
    if (!c.searches_selections)
        c.selections = from_source("--select", [&] { return split_orders(stated); });
    if (c.selections.size() == 1)
        c.selections.clear();
    for (const std::string &order : c.selections)
        from_source("--select " + printable(order), [&] { OrderSpec::parse_levels(order); });
    if (c.tries_selections())
        arguments.settings.erase(
            std::find(arguments.settings.begin(), arguments.settings.end(), "--select"));
    c.setup = launch_setup_from(arguments);
}

std::vector<Option> compare_setting_options() {
    std::vector<Option> options = setting_options(OptionOf::compare);
    for (Option &option : options) {
        if (option.name == "--select") {
            option.value = "ORDER...";
            option.help =
                "one order selects the cores of every run; several, or `all`, are compared";
        }
    }
    return options;
}

Comparison comparison_from(const Arguments &arguments) {
    Comparison c;
    read_launch_and_selections(arguments, c);
    c.goes_via_launcher = goes_via_launcher(arguments);
    for (const std::string &argument : arguments.all("--orders"))
        for (const auto &order :
             from_source("--orders", [&] { return parse_configurations(argument); }))
            c.orders.push_back(order);
    if (arguments.has("--baseline"))
        c.baseline = arguments.read("--baseline", parse_baseline);
    c.tried = combinations_of(arguments.all("--try"), c.setup);
    if (c.tries_selections() &&
        std::any_of(c.tried.begin(), c.tried.end(), [](const TriedSettings &tried) {
            return tried.variables.count(variable_of("select")) != 0;
        }))
        throw Error("--select and --try both say which cores to try.", "Leave out one.");
    c.most_orders = arguments.number("--max-orders", 1, 720).value_or(c.most_orders);
    c.group_size = arguments.number("--comm-size");
    c.repeats = arguments.number("--repeats", 2, 100).value_or(c.repeats);
    c.warm_ups = arguments.number("--warmup", 1, 100).value_or(c.warm_ups);
    if (arguments.has("--budget"))
        c.budget = arguments.read("--budget", parse_duration);
    if (arguments.has("--tolerance"))
        c.tolerance = arguments.read("--tolerance", parse_tolerance);
    c.metric = match_for(arguments, "--metric");
    c.check = match_for(arguments, "--check");
    c.metric_file = file_for(arguments, "--metric");
    c.check_file = file_for(arguments, "--check");
    c.prepare = arguments.text("--prepare");
    c.higher_is_better = arguments.has("--higher-is-better");
    if (c.higher_is_better && !c.metric)
        throw Error("a higher wall time is not better.", "Give --metric too.");
    c.folder = arguments.text("--output", "radixrank-compare");
    c.fresh = arguments.has("--fresh");
    c.quiet = arguments.has("--quiet");
    if (arguments.has("--profile"))
        use_profile(arguments, c);
    for (const Configuration &order : c.orders)
        if (is_automatic(order) && settings_in_force(c.setup, order.settings).profile.empty())
            throw Error("--orders auto needs a recording to decide from.",
                        "Give --profile FOLDER.");
    return c;
}

// The orders, and with them any fault in them, are known before a launch if the hierarchy is.
std::vector<Configuration> known_orders(const Arguments &arguments, const Comparison &c) {
    const auto hierarchy = arguments.has("--hierarchy")
                               ? std::optional(Hierarchy::parse(arguments.text("--hierarchy")))
                               : std::nullopt;
    const auto size = hierarchy ? hierarchy->size() : std::nullopt;
    if (!hierarchy || !size || *size > most_slots)
        return c.orders;
    const Layout layout(hierarchy->fitted_to(*size), *size);
    std::vector<Configuration> orders = c.orders;
    for (const Configuration &order : orders)
        if (!order.changes_hierarchy() && !is_automatic(order))
            check_orders({order.order}, layout);
    check_orders({c.baseline.order}, layout);
    if (orders.empty() && !c.recording && !c.tries_selections() && arguments.has("--dry-run"))
        for (const auto &order : distinct_orders(layout, c.most_orders, c.group_size))
            orders.push_back(Configuration::of(order.text()));
    return orders;
}

std::string dry_run(const Comparison &c, const std::vector<Configuration> &orders) {
    const bool keeps_order = orders.empty() && !c.recording && c.tries_selections();
    const int count = keeps_order ? 0 : orders.empty() ? c.most_orders : count_of(orders);
    const auto tried =
        with_selections(c.tried, c.searches_selections ? Words(c.most_orders) : c.selections);
    const int candidates = orders.empty() ? (count + 1) * (count_of(tried) + 1) - 1
                                          : count_of(with_and_without(c.baseline, orders, tried));
    const auto name = [](const Configuration &order) { return printable(order.name); };
    const auto text = [](const TriedSettings &one) { return printable(one.text); };
    return "Launch line: " + shell_line(c.setup.launch.command) +
           (c.prepare.empty() ? "" : "\nBefore each: " + printable(c.prepare)) +
           "\nBaseline:    " + name(c.baseline) + "\nOrders:      " +
           (c.recording   ? "the best " + std::to_string(count) + " that " + printable(c.profile) +
                                " predicts"
            : keeps_order ? "the baseline's"
            : orders.empty() ? "those of the hierarchy that the warm-up finds"
                             : join(orders, " ", name)) +
           (!c.tries_selections()
                ? ""
                : "\nCores:       " + (c.searches_selections
                                           ? "each choice that the warm-up's node allows"
                                           : printable(join(c.selections, " ")))) +
           (c.tried.empty() ? "" : "\nAlso with:   " + join(c.tried, "; ", text)) +
           "\nRuns:        at most " + std::to_string(c.warm_ups + c.repeats * (candidates + 3)) +
           " (" + counted(c.warm_ups, "warm-up") + ", " + counted(c.repeats, "round") + ", then " +
           std::to_string(c.repeats) +
           " each of the best and the baseline)\nResults:     " + printable(c.folder) + "\n";
}

std::string lines_to_paste(const Comparison &c, const Configuration &best) {
    Variables settings = best.settings;
    settings.insert(c.setup.settings.begin(), c.setup.settings.end());
    settings["RADIXRANK_ORDER"] = best.order;
    Words command = as_options(settings);
    command.insert(command.begin(), {own_path(), "run"});
    Words variables = {"env", "LD_PRELOAD=" + c.setup.library};
    for (const auto &[name, value] : settings)
        variables.push_back(name + "=" + value);
    if (c.setup.library != library_path({}))
        command.insert(command.end(), {"--library", c.setup.library});
    if (c.goes_via_launcher)
        command.insert(command.end(), {"--via", "launcher"});
    return "\nFor your job script:\n\n    " + shell_line(command) + " -- " +
           shell_line(c.setup.launch.command) + "\n" +
           (c.goes_via_launcher ? ""
                                : "\nor, between the launcher and the program:\n\n    " +
                                      shell_line(variables) + "\n");
}

int run_compare(const Arguments &arguments) {
    const Comparison c = comparison_from(arguments);
    const auto orders = known_orders(arguments, c);
    if (arguments.has("--dry-run")) {
        print(dry_run(c, orders));
        return 0;
    }
    const Results results = run_comparison(c);
    const Conclusion conclusion = results.experiment.conclusion();
    if (arguments.has("--json")) {
        print(results.json());
    } else {
        print(results.table() + "\n" + results.verdict() + "\nThe runs and a chart are in " +
              printable(c.folder) + ".\n");
        if (conclusion.outcome == Outcome::faster)
            print(lines_to_paste(c, results.configurations[conclusion.best]));
    }
    const bool all_failed =
        results.finished && conclusion.best == 0 && results.experiment.orders.size() > 1;
    return all_failed ? 1 : 0;
}

} // namespace

Command compare_command() {
    return {
        .name = "compare",
        .summary = "A/B test the orders on a launch line",
        .usage = "[OPTION...] -- LAUNCH LINE",
        .description =
            "Runs the launch line in the launcher's order and in each distinct order, interleaved, "
            "and drops clear losers early. It then measures the best one afresh against the "
            "baseline, and ends with a verdict and the line for your job script. A run counts only "
            "if its report proves that the order took effect.\n"
            "Results are saved after each run. If a comparison is stopped, the same command "
            "resumes it.",
        .options =
            std::vector<Option>{
                {"--orders", "ORDER...",
                 "the orders or map files to try, as advise names them (all that give different "
                 "placements)"},
                {"--try", "SETTING...",
                 "run each order with and without these: collectives=all, hsplit"},
                {"--profile", "FOLDER",
                 "try only the few that a recording predicts to be best; or the recording for "
                 "--orders auto"},
                {"--baseline", "ORDER", "what to compare them with (the launcher's order)"},
                {"--max-orders", "N",
                 "sample the orders if there are more (24; with --profile, 3)"},
                {"--comm-size", "N", "try only one of the orders that are similar for groups of N"},
                {"--repeats", "N", "runs of each order (5)"},
                {"--warmup", "N", "runs before any counts (1)"},
                {"--prepare", "COMMAND", "a shell command to run before each run; it is not timed"},
                {"--metric", "REGEX",
                 "compare the number that its group last matches in the output, not wall time"},
                {"--metric-file", "FILE",
                 "match --metric in this file, which is removed before each run"},
                {"--higher-is-better", "", "the metric is a rate"},
                {"--check", "REGEX", "refuse an order under which this matches another result"},
                {"--check-file", "FILE", "match --check in this file, which is removed likewise"},
                {"--tolerance", "X",
                 "the relative difference that --check allows in a number (1e-9)"},
                {"--budget", "TIME", "stop after this long: 90s, 15m, 2h"},
                {"--timeout", "TIME", "end a single run after this long"},
                {"--output", "FOLDER",
                 "for results.json, results.csv, chart.svg and failed runs' output "
                 "(radixrank-compare)"},
                via_option(),
                {"--fresh", "", "do not resume"},
                {"--dry-run", "", "say what would run"},
                {"--quiet", "", "show no progress"},
                {"--json", "", "print results.json instead of the summary"}} +
            compare_setting_options(),
        .examples =
            {{"All orders, by wall time", "radixrank compare -- mpiexec -n 16 ./app"},
             {"Every choice of cores, for a job that leaves some idle",
              "radixrank compare --select all -- mpiexec -n 8 ./app"},
             {"Whether radixrank's collectives help, in the launcher's order",
              "radixrank compare --orders default --try collectives=all -- srun ./app"},
             {"By LAMMPS's own timer, with an invented level, in half an hour",
              R"(radixrank compare --hierarchy '*,2,2' --metric 'Loop time of (\S+)' --budget 30m -- srun lmp -in in.lj)"},
             {"By the rate in GROMACS's log, with no checkpoint left from the run before",
              R"(radixrank compare --prepare 'rm -f state.cpt' --metric 'Performance:\s+(\S+)' --metric-file md.log --higher-is-better -- srun gmx_mpi mdrun)"}},
        .run = run_compare};
}

} // namespace radixrank
