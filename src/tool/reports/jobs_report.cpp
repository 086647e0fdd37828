#include "tool/reports/jobs_report.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "tool/draw/table.hpp"

#include <cstring>

#include <unistd.h>

namespace radixrank {
namespace {

std::string share_cell(std::optional<double> share) { return share ? fixed(100 * *share, 1) : ""; }

std::string arguments_cell(const JobIdentity &identity) {
    constexpr std::size_t longest = 40;
    std::vector<std::string> words = identity.command;
    // For an interpreter, the arguments follow the script.
    const auto script = std::find_if(words.begin(), words.end(), [&](const std::string &word) {
        return !identity.script.empty() && word.substr(word.rfind('/') + 1) == identity.name();
    });
    if (!words.empty())
        words.erase(words.begin(), (script == words.end() ? words.begin() : script) + 1);
    const std::string text = join(words, " ");
    return printable(text, text.size() > longest ? longest - 3 : longest);
}

const std::string &state_name(const JobSummary &job) {
    return job_state_names()[static_cast<int>(job.verdict.state)];
}

std::optional<double> predicted_gain_of(const JobSummary &job) {
    return job.verdict.state == JobState::learning
               ? std::nullopt
               : std::optional(job.verdict.predicted_gain.expected);
}

} // namespace

JobSummary JobSummary::of(Entry entry) {
    JobSummary job{.path = entry.path(), .description = entry.description()};
    const std::vector<PastRun> runs = entry.runs();
    if (runs.empty())
        return job;
    job.runs = count_of(runs);
    double core_seconds = 0;
    int recorded = 0;
    for (const PastRun &run : runs) {
        job.runs = std::max(job.runs, run.number);
        core_seconds += run.cores * run.seconds;
        recorded += run.is_recorded() ? 1 : 0;
        if (run.is_recorded() || recorded == 0)
            job.last_run = run;
    }
    const auto learnt = entry.learnt_map(runs.back().shape, job.description.ranks);
    if (!learnt)
        return job;
    job.verdict = Verdict::on(*learnt, runs, runs.back().move);
    job.label = learnt->label;
    const double core_hours =
        std::max(job.verdict.measured_gain.value_or(job.verdict.predicted_gain.expected), 0.0) *
        job.runs * core_seconds / std::max(recorded, 1) / 3600;
    if (job.verdict.state == JobState::placed)
        job.core_hours_to_save = core_hours;
    else if (!cure_for(job.verdict.state).empty())
        job.core_hours_forgone = core_hours;
    return job;
}

std::string why_not_placed(const Verdict &verdict) {
    const std::string cure = cure_for(verdict.state);
    if (cure.empty())
        return "";
    return "LEARN keeps the launcher's order, because " + verdict.reason +
           ". That forgoes a predicted " + saving_text(verdict.predicted_gain) + " of the run. " +
           cure;
}

JobsReport JobsReport::of(const std::vector<std::string> &folders) {
    JobsReport report;
    int closed = 0;
    for (const auto &folder : folders) {
        if (!names_in_folder(folder))
            throw Error("cannot read the folder " + quote(folder) + ": " + std::strerror(errno) +
                            ".",
                        "Name a folder that jobs have had as RADIXRANK_LEARN.");
        for (const Entry &entry : Entry::all_in(folder)) {
            try {
                if (::access(entry.path().c_str(), R_OK | X_OK) != 0)
                    closed++;
                else
                    report.jobs.push_back(JobSummary::of(entry));
            } catch (const Error &error) {
                report.warnings.push_back(std::string("warning: leaving out ") + error.what());
            }
        }
    }
    if (closed > 0)
        report.warnings.push_back("warning: leaving out " + counted(closed, "job") +
                                  " that only their owners may read.");
    const auto rank = [](const JobSummary &job) {
        return std::pair(job.core_hours_to_save,
                         job.last_run ? job.runs * job.last_run->cores * job.last_run->seconds : 0);
    };
    std::stable_sort(report.jobs.begin(), report.jobs.end(),
                     [&](const auto &a, const auto &b) { return rank(a) > rank(b); });
    return report;
}

std::string JobsReport::text() const {
    if (jobs.empty())
        return "No job has run with that folder as RADIXRANK_LEARN.\n";
    std::vector<Row> rows = {{"program", "arguments", "ranks", "runs", "MPI %", "predicted %",
                              "measured %", "core-hours", "state", "entry"}};
    for (const JobSummary &job : jobs)
        rows.push_back(
            {printable(job.description.identity.name()), arguments_cell(job.description.identity),
             std::to_string(job.description.ranks), std::to_string(job.runs),
             job.last_run ? share_cell(job.last_run->mpi_share) : "",
             predicted_gain_of(job) ? replaced(saving_text(job.verdict.predicted_gain), "%", "")
                                    : "",
             share_cell(job.verdict.measured_gain), fixed(job.core_hours_to_save, 2),
             state_name(job), printable(job.path)});
    std::string reasons;
    for (const JobSummary &job : jobs)
        if (const std::string why = why_not_placed(job.verdict); !why.empty())
            reasons += "\n" + printable(job.path) + ":\n" + wrapped(why) + "\n";
    return aligned(rows) + reasons +
           "\nThe gains are shares of a run's time in the launcher's order. The core-hours are "
           "what "
           "as many\nruns again would save. `radixrank advise ENTRY` explains a job's advice.\n";
}

std::string JobsReport::json() const {
    const auto or_none = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
    Json items = Json::array();
    for (const JobSummary &job : jobs)
        items.push_back(
            {{"program", job.description.identity.name()},
             {"command", job.description.identity.command},
             {"ranks", job.description.ranks},
             {"runs", job.runs},
             {"last_run", job.last_run ? Json(job.last_run->date) : Json()},
             {"mpi_share", job.last_run ? Json(job.last_run->mpi_share) : Json()},
             {"predicted_gain", or_none(predicted_gain_of(job))},
             {"predicted_gain_range", predicted_gain_of(job) ? Json{job.verdict.predicted_gain.low,
                                                                    job.verdict.predicted_gain.high}
                                                             : Json()},
             {"measured_gain", or_none(job.verdict.measured_gain)},
             {"core_hours_to_save", job.core_hours_to_save},
             {"core_hours_forgone", job.core_hours_forgone},
             {"state", state_name(job)},
             {"reason", or_null(job.verdict.reason)},
             {"cure", or_null(cure_for(job.verdict.state))},
             {"advice", or_null(job.label)},
             {"entry", job.path}});
    return document({{"format", "radixrank-jobs"}, {"version", 1}, {"jobs", items}});
}

} // namespace radixrank
