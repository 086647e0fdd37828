#include "tool/reports/jobs_report.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/learn/user_folder.hpp"
#include "core/recording/recording_folder.hpp"
#include "tool/draw/table.hpp"

#include <unistd.h>

namespace radixrank {
namespace {

class FolderReader {
public:
    FolderReader(JobsReport &report, Prospects &prospects)
        : report_(report), prospects_(prospects) {}

    // Returns how many entries only their owners may read.
    int read(const std::string &folder) {
        int closed = 0;
        for (const Entry &entry : Entry::all_in(folder)) {
            if (may_read_in_full(entry.path()))
                leaving_out_failure([&] { add(entry, folder); });
            else
                closed++;
        }
        for (const History &history : History::all_in(folder))
            if (may_read_in_full(history.path()))
                leaving_out_failure([&] { add_unrecorded(program_in(history.path())); });
        for (const auto &[path, program] : programs_)
            for (const std::string &file : program.damaged_files())
                warn("warning: " + quote(file) + " is damaged, and is left out.");
        return closed;
    }

private:
    void warn(const std::string &warning) {
        if (!contains(report_.warnings, warning))
            report_.warnings.push_back(warning);
    }

    template <class Step>
    void leaving_out_failure(Step step) {
        try {
            step();
        } catch (const Error &error) {
            warn(std::string("warning: leaving out a job: ") + error.what());
        }
    }

    KnownProgram &program_in(const std::string &history) {
        return programs_.try_emplace(history, History(history)).first->second;
    }

    // A history is read once for all of its entries.
    void add(Entry entry, const std::string &folder) {
        const auto description = entry.description();
        KnownProgram &program =
            description && !description->history.empty()
                ? program_in(folder + "/" + description->history)
                : programs_.emplace(entry.path(), KnownProgram::with(entry)).first->second;
        if (KnownProgram::Job *job = program.job(entry.name()))
            report_.jobs.push_back(JobSummary::of(
                program, *job, [&] { return prospects_.of(entry.path(), ::geteuid()); }));
        if (const std::string index = entry.path() + "/" + recording_index_name;
            ::access(index.c_str(), F_OK) == 0 && !RecordingHead::in(entry.path()))
            warn("warning: " + quote(index) + " is damaged, and is left out.");
    }

    // One row for each size at which the program has no entry.
    void add_unrecorded(const KnownProgram &program) {
        std::map<int, Runs> by_ranks;
        for (const PastRun *run : program.runs())
            by_ranks[run->signs.ranks].push_back(run);
        for (const auto &[ranks, runs] : by_ranks)
            if (std::all_of(runs.begin(), runs.end(), [](auto *run) { return run->entry.empty(); }))
                report_.jobs.push_back(JobSummary::of_unrecorded(runs));
    }

    JobsReport &report_;
    Prospects &prospects_;
    std::map<std::string, KnownProgram> programs_; // by the history's path
};

// For an interpreter, those that follow the script.
Words arguments_of(const JobIdentity &identity) {
    const Words &words = identity.command;
    const auto script = std::find_if(words.begin(), words.end(),
                                     [&](const auto &word) { return identity.names_script(word); });
    return words.empty() ? words
                         : Words((script == words.end() ? words.begin() : script) + 1, words.end());
}

// Its arguments, cut to the part that differs from those of jobs with the same name and size. If
// one has the same, then its folder, or else its build or its date.
std::string what_tells_apart(const JobSummary &job, const std::vector<JobSummary> &all) {
    constexpr std::size_t longest = 40;
    if (!job.user.empty())
        return "(" + job.user + "'s)";
    const JobIdentity &own = job.description.identity;
    const std::string text = join(arguments_of(own), " ");
    std::size_t in_common = 0;
    Words marks(3);
    for (const JobSummary &other : all) {
        const JobIdentity &theirs = other.description.identity;
        if (&other == &job || !other.user.empty() || theirs.name() != own.name() ||
            other.description.ranks != job.description.ranks)
            continue;
        if (const std::string rival = join(arguments_of(theirs), " "); rival != text)
            in_common = std::max<std::size_t>(
                in_common,
                std::mismatch(text.begin(), text.end(), rival.begin(), rival.end()).first -
                    text.begin());
        else if (theirs.folder != own.folder)
            marks[0] = own.folder.empty() ? "" : " in " + printable(own.folder);
        else if (other.description.history != job.description.history)
            marks[1] = " (the build first run at " + printable(own.date) + ")";
        else
            marks[2] = " (the traffic first seen at " + printable(own.date) + ")";
    }
    const std::size_t start =
        in_common + 10 > longest && text.size() > longest ? in_common - longest / 2 : 0;
    const std::string shown = (start > 0 ? "..." : "") + text.substr(start);
    return std::string(
        trim(printable(shown, shown.size() > longest ? longest - 3 : longest) + join(marks, "")));
}

std::string last_got(const JobSummary &job) {
    return job.last_run && job.last_run->treatment ? name_of(*job.last_run->treatment) : "";
}

Json job_to_json(const JobSummary &job) {
    const Outlook &outlook = job.outlook;
    const auto &predicted = outlook.predicted_gain;
    const auto &hold = outlook.first_hold();
    return {{"program", job.description.identity.name()},
            {"user", or_null(job.user)},
            {"command", job.description.identity.command},
            {"folder", or_null(job.description.identity.folder)},
            {"ranks", job.description.ranks},
            {"runs", job.runs},
            {"last_run", job.last_run ? Json(job.last_run->date) : Json()},
            {"mpi_share", job.mpi_share ? Json(*job.mpi_share) : Json()},
            {"predicted_gain", predicted ? Json(predicted->expected) : Json()},
            {"predicted_gain_range", predicted ? Json{predicted->low, predicted->high} : Json()},
            {"core_hours_saved", outlook.core_hours_saved},
            {"core_hours_to_save", job.core_hours_to_save},
            {"core_hours_forgone", job.core_hours_forgone},
            {"state", name_of(outlook.state)},
            {"last_got", or_null(last_got(job))},
            {"next_gets", name_of(outlook.next)},
            {"reason", hold ? Json(hold->reason) : Json()},
            {"cure", or_null(hold ? hold->cure() : "")},
            {"advice", or_null(outlook.label)},
            {"entry", or_null(job.path)}};
}

} // namespace

JobsReport JobsReport::of(const Words &folders, Prospects &prospects) {
    Usage others = Usage::of({.folders = folders, .is_of_others = true});
    JobsReport report{.jobs = {}, .warnings = others.warnings};
    int closed = 0;
    for (const auto &folder : folders)
        for (const std::string &part : parts_of(folder))
            if (part == folder || is_own_folder(part))
                closed += FolderReader(report, prospects).read(part);
    others.work_out(prospects);
    for (const WatchedJob &job : others.jobs)
        if (job.last.is_watched)
            report.jobs.push_back(JobSummary::of_other_user(job));
    if (closed > 0)
        report.warnings.push_back("warning: leaving out " + counted(closed, "job") +
                                  " that only their owners may read.");
    const auto rank = [](const JobSummary &job) {
        return std::pair(job.core_hours_to_save, job.core_hours);
    };
    std::stable_sort(report.jobs.begin(), report.jobs.end(),
                     [&](const auto &a, const auto &b) { return rank(a) > rank(b); });
    return report;
}

std::string JobsReport::text() const {
    if (jobs.empty())
        return warnings.empty() ? "No job has run with that folder as RADIXRANK_LEARN.\n" : "";
    std::vector<Row> rows = {{"program", "arguments", "ranks", "runs", "MPI %", "predicted %",
                              "measured %", "core-hours", "state", "last got", "next gets",
                              "entry"}};
    std::string reasons;
    for (const JobSummary &job : jobs) {
        const auto &predicted = job.outlook.predicted_gain;
        rows.push_back({printable(job.description.identity.name()), what_tells_apart(job, jobs),
                        std::to_string(job.description.ranks), std::to_string(job.runs),
                        job.mpi_share ? fixed(100 * *job.mpi_share, 1) : "",
                        predicted ? replaced(saving_text(*predicted), "%", "") : "",
                        job.measured_cell(), fixed(job.outlook.core_hours_saved, 2),
                        name_of(job.outlook.state), last_got(job), name_of(job.outlook.next),
                        printable(job.path)});
        if (const std::string why = why_not_placed(job.outlook); !why.empty())
            reasons += "\n" + printable(job.path) + ":\n" + wrapped(why) + "\n";
    }
    return aligned(rows) + reasons + "\n" +
           wrapped(
               "The gains are shares of a run's time as launched. A measured one is proven if its "
               "range lies above 0. The core-hours are what the placed runs have saved, as far as "
               "that is proven. `radixrank advise ENTRY` explains a job's advice.") +
           "\n";
}

std::string JobsReport::json() const {
    Json items = Json::array();
    for (const JobSummary &job : jobs)
        items.push_back(with_measurement(job_to_json(job), job.outlook));
    return document({{"format", "radixrank-jobs"}, {"version", 1}, {"jobs", items}});
}

} // namespace radixrank
