#include "tool/reports/job_summary.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/quantity.hpp"

namespace radixrank {
namespace {

void add_runs(const Runs &runs, JobSummary &job) {
    double core_seconds = 0;
    int recorded = 0;
    for (const PastRun *run : runs) {
        job.is_tested =
            job.is_tested || run->treatment.value_or(Treatment::launcher) != Treatment::launcher;
        job.last_run = *run;
        if (run->is_recorded()) {
            core_seconds += run->allocation.cores * run->seconds;
            recorded++;
            job.mpi_share = run->mpi_share;
        }
    }
    job.runs = job.path.empty() || runs.empty() ? count_of(runs) : runs.back()->number;
    job.core_hours = job.runs * core_seconds / std::max(recorded, 1) / 3600;
}

std::string in_percent(double share) { return fixed(100 * share, 1); }

} // namespace

JobSummary JobSummary::of(KnownProgram &program, KnownProgram::Job &job) {
    JobSummary summary{.path = job.entry.path(),
                       .description = job.description,
                       .outlook = program.outlook_for(job)};
    const Outlook &outlook = summary.outlook;
    summary.is_tested = outlook.next != Treatment::launcher;
    Runs runs;
    std::copy_if(program.runs().begin(), program.runs().end(), std::back_inserter(runs),
                 [entry = job.entry.name()](const PastRun *run) { return run->entry == entry; });
    add_runs(runs, summary);
    const double predicted = outlook.predicted_gain.value_or(Saving()).expected;
    const double unmeasured = renumbers(outlook.subject) ? predicted : 0;
    if (outlook.state == JobState::placed)
        summary.core_hours_to_save =
            std::max(outlook.measured_gain ? outlook.measured_gain->share : unmeasured, 0.0) *
            summary.core_hours;
    if (outlook.hold_on_ranks && !outlook.hold_on_ranks->cure().empty())
        summary.core_hours_forgone = predicted * summary.core_hours;
    return summary;
}

JobSummary JobSummary::of_unrecorded(const Runs &runs) {
    const PastRun &last = *runs.back();
    JobSummary summary{
        .description = {.identity = {.program = last.program, .command = last.command},
                        .ranks = last.signs.ranks}};
    add_runs(runs, summary);
    return summary;
}

std::string JobSummary::measured_cell() const {
    const auto &gain = outlook.measured_gain;
    if (!gain)
        return is_tested ? "not yet known" : "";
    return in_percent(gain->share) + " (" + in_percent(gain->low) + " to " +
           in_percent(gain->high) + ")";
}

std::string JobSummary::measurement() const {
    const auto &gain = outlook.measured_gain;
    if (!gain)
        return is_tested ? "The measured gain is not yet known, after " + counted(runs, "run") + "."
                         : "";
    const Treatment subject = outlook.subject;
    const std::string change = subject == Treatment::stated ? "the stated order"
                               : !pins(subject)             ? "the map"
                               : renumbers(subject)         ? "the map with pinning"
                                                            : "pinning";
    const std::string start = "Measured in " + counted(runs, "run") + ", " + change;
    if (gain->is_loss())
        return start + " makes a run " + in_percent(-gain->share) + "% longer (" +
               in_percent(-gain->high) + " to " + in_percent(-gain->low) + "%).";
    const std::string range = in_percent(gain->low) + " to " + in_percent(gain->high) + "%";
    return gain->is_gain()
               ? start + " saves " + in_percent(gain->share) + "% of a run (" + range + ")."
               : start + " has shown no sure gain: it saves " + range + " of a run.";
}

Json with_measurement(Json object, const Outlook &outlook) {
    const auto &gain = outlook.measured_gain;
    object["measured_gain"] = gain ? Json(gain->share) : Json();
    object["measured_gain_interval"] = gain ? Json{gain->low, gain->high} : Json();
    object["measured_for"] = gain ? Json(name_of(outlook.subject)) : Json();
    return object;
}

std::string why_not_placed(const Outlook &outlook) {
    Words sentences;
    if (const auto &hold = outlook.hold_on_ranks) {
        sentences.push_back("LEARN keeps the launcher's order, because " + hold->reason + ".");
        if (const Saving forgone = outlook.predicted_gain.value_or(Saving());
            forgone.high >= least_predicted_gain)
            sentences.push_back("That forgoes a predicted " + saving_text(forgone) +
                                " of the run.");
        sentences.push_back(hold->cure());
    }
    if (const auto &hold = outlook.hold_on_cores;
        hold && (sentences.empty() || hold->state != JobState::watching))
        sentences.push_back("LEARN pins no process, because " + hold->reason + ". " + hold->cure());
    return std::string(trim(join(sentences, " ")));
}

} // namespace radixrank
