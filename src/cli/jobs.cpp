#include "cli/command.hpp"

#include "tool/reports/jobs_report.hpp"

namespace radixrank {
namespace {

int run_jobs(const Arguments &arguments) {
    std::vector<std::string> folders = arguments.all("folder");
    if (const char *learn = std::getenv("RADIXRANK_LEARN"); folders.empty() && learn && *learn)
        folders = {learn};
    if (folders.empty())
        throw Error("jobs needs a folder.", "Name the one that jobs have had as RADIXRANK_LEARN.");
    const JobsReport report = JobsReport::of(folders);
    for (const auto &warning : report.warnings)
        say(warning);
    print(arguments.has("--json") ? report.json() : report.text());
    return 0;
}

} // namespace

Command jobs_command() {
    return {
        .name = "jobs",
        .summary = "list what jobs have learnt from their own runs",
        .usage = "FOLDER... [--json]",
        .description =
            "For each job that has run with RADIXRANK_LEARN=FOLDER, gives its share of time in "
            "MPI, the predicted gain, the measured gain with its range, what its last run got and "
            "what its next will get. Those with the most core-hours to save come first.\nThe state "
            "is placed, or says why the job stays as launched: learning, no gain, tied, watching, "
            "failed, slower or changing. For a change that is held back, it gives the reason and "
            "the setting that allows it.",
        .options = {{"folder", "FOLDER...", "one or more (RADIXRANK_LEARN)"},
                    {"--json", "", "print JSON"}},
        .examples = {{"Which of my jobs gain?", "radixrank jobs ~/radixrank"}},
        .run = run_jobs};
}

} // namespace radixrank
