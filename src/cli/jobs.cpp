#include "cli/command.hpp"

#include "core/base/quantity.hpp"
#include "core/config/environment.hpp"
#include "core/config/settings.hpp"
#include "core/config/site_policy.hpp"
#include "tool/reports/jobs_report.hpp"
#include "tool/reports/steps_report.hpp"
#include "tool/reports/totals_report.hpp"

namespace radixrank {
namespace {

// In seconds. The totals are of many jobs, and one more's advice changes them little.
constexpr double advice_time_of_totals = 3;
constexpr double advice_time_of_jobs = 60;

Words folders_from(const Arguments &arguments, const Values &values) {
    if (arguments.has("folder"))
        return arguments.all("folder");
    if (!names_file(values, "learn"))
        throw Error("jobs needs a folder.", "Name the one that jobs have had as RADIXRANK_LEARN.");
    Settings settings;
    settings.load(Environment(own_entries()).values);
    return {folder_of_learn(settings)};
}

Prospects prospects_from(const Arguments &arguments, const Values &values, double seconds) {
    const std::string cache = variable_text("XDG_CACHE_HOME");
    const std::string folder = cache.empty() ? from_home("~/.cache") : cache;
    const auto parse = [](const std::string &text) {
        return text == "0" ? 0 : std::min(parse_duration(text), 1e6);
    };
    return {names_file(values, "costs") ? values.at("costs").text : "",
            starts_with(folder, "/") ? folder + "/radixrank/prospects.json" : "",
            arguments.has("--advice-time") ? arguments.read("--advice-time", parse) : seconds};
}

GroupBy parse_group(const std::string &text) {
    if (lower(text) != "program" && lower(text) != "user")
        throw Error("unknown value.", "Write program or user.");
    return lower(text) == "user" ? GroupBy::user : GroupBy::program;
}

void refuse_together(const Arguments &arguments, const std::string &one, const std::string &other) {
    if (arguments.has(one) && arguments.has(other))
        throw Error(one + " and " + other + " ask for different reports.", "Leave out one.");
}

void finish_advice(const Prospects &prospects, const Words &warnings) {
    prospects.save();
    for (const std::string &warning : warnings)
        say(warning);
    if (prospects.has_run_out_of_time())
        say("the time for advice ran out. The next report goes on from here, and --advice-time 10m "
            "gives it more.");
}

std::string report_on_steps(const Arguments &arguments, const Usage &usage) {
    if (usage.steps.empty())
        throw Error("no step of the job " + quote(arguments.text("--job")) + " is known.",
                    "A step leaves no note if it has no MPI, is static, has one rank, lacks the "
                    "library, or has radixrank switched off.");
    return arguments.has("--json")  ? steps_json(usage)
           : arguments.has("--csv") ? steps_csv(usage)
                                    : steps_text(usage);
}

int run_jobs(const Arguments &arguments) {
    refuse_together(arguments, "--json", "--csv");
    refuse_together(arguments, "--job", "--by");
    refuse_together(arguments, "--job", "--html");
    const Values values = values_in_force(Environment(own_entries()).values);
    const UsageQuery query{.folders = folders_from(arguments, values),
                           .since =
                               arguments.has("--since") ? arguments.read("--since", parse_date) : 0,
                           .job_id = std::string(trim(arguments.text("--job")))};
    if (arguments.has("--job") && query.job_id.empty())
        throw Error("--job is empty.", "Give the batch system's id, as in --job 4711.");
    const GroupBy by =
        arguments.has("--by") ? arguments.read("--by", parse_group) : GroupBy::program;
    const bool wants_totals =
        !arguments.has("--job") && (arguments.has("--by") || arguments.has("--since") ||
                                    arguments.has("--html") || arguments.has("--csv"));
    Prospects prospects = prospects_from(
        arguments, values, wants_totals ? advice_time_of_totals : advice_time_of_jobs);
    if (!wants_totals && !arguments.has("--job")) {
        const JobsReport report = JobsReport::of(query.folders, prospects);
        finish_advice(prospects, report.warnings);
        print(arguments.has("--json") ? report.json() : report.text());
        return 0;
    }
    Usage usage = Usage::of(query);
    usage.work_out(prospects);
    finish_advice(prospects, usage.warnings);
    if (!wants_totals) {
        print(report_on_steps(arguments, usage));
        return 0;
    }
    if (arguments.has("--html"))
        write_file(arguments.text("--html"), totals_page(usage));
    const TotalsReport report{.usage = usage, .totals = UsageTotals::of(usage, by)};
    print(arguments.has("--json")  ? report.json()
          : arguments.has("--csv") ? report.csv()
                                   : report.text());
    return 0;
}

} // namespace

Command jobs_command() {
    return {
        .name = "jobs",
        .summary = "list what jobs have learnt, and where their core-hours go",
        .usage = "FOLDER... [OPTION...]",
        .description =
            "For each job that has run with RADIXRANK_LEARN=FOLDER, gives its share of time in "
            "MPI, the predicted gain, the measured gain with its range, what its last run got and "
            "what its next will get. Those with the most core-hours to save come first.\nThe state "
            "is placed, or says why the job stays as launched: learning, no gain, tied, watching, "
            "failed, slower or changing. For a change that is held back, it gives the reason and "
            "the setting that allows it.\nWith --by, --since, --html or --csv it gives totals "
            "instead: the core-hours that were used, lost and saved, and those still to be had, "
            "with the rule that would allow them. In a site's folder, staff see all users' figures "
            "but no arguments.",
        .options =
            {{"folder", "FOLDER...", "one or more (RADIXRANK_LEARN, or the site's)"},
             {"--job", "ID", "each step of that batch job: its verdict, what was changed, and why"},
             {"--by", "KEY", "totals by program (default) or by user"},
             {"--since", "DATE", "only runs that started then or later: 2026-03-01, in UTC"},
             {"--html", "FILE", "write the totals as one page with charts"},
             {"--advice-time", "TIME",
              "for predicting the gains of jobs that were only watched (3s for totals, else 60s)"},
             {"--json", "", "print JSON"},
             {"--csv", "", "print the totals, or a job's steps, as CSV"}},
        .examples = {{"Which of my jobs gain?", "radixrank jobs ~/radixrank"},
                     {"What happened to job 4711?", "radixrank jobs /scratch/radixrank --job 4711"},
                     {"Where have this year's core-hours gone?",
                      "radixrank jobs /scratch/radixrank --since 2026-01-01 --html hours.html"}},
        .run = run_jobs};
}

} // namespace radixrank
