#include "tool/reports/job_summary.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/folder.hpp"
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

double hours_to_save(const JobSummary &job) {
    const Outlook &outlook = job.outlook;
    const double predicted =
        renumbers(outlook.subject) ? outlook.predicted_gain.value_or(Saving()).expected : 0;
    const double gain = outlook.measured_gain ? outlook.measured_gain->share : predicted;
    return outlook.state == JobState::placed ? std::max(gain, 0.0) * job.core_hours : 0;
}

std::string in_percent(double share) { return fixed(100 * share, 1); }

} // namespace

JobSummary JobSummary::of(KnownProgram &program, KnownProgram::Job &job,
                          const std::function<std::optional<Prospect>()> &prospect) {
    JobSummary summary{.path = job.entry.path(),
                       .description = job.description,
                       .outlook = program.outlook_for(job)};
    const Outlook &outlook = summary.outlook;
    if (const auto worked_out = outlook.predicted_gain ? std::nullopt : prospect())
        summary.outlook = program.outlook_for(job, worked_out->as_advice());
    summary.is_tested = outlook.next != Treatment::launcher;
    Runs runs;
    std::copy_if(program.runs().begin(), program.runs().end(), std::back_inserter(runs),
                 [entry = job.entry.name()](const PastRun *run) { return run->entry == entry; });
    add_runs(runs, summary);
    summary.core_hours_to_save = hours_to_save(summary);
    if (outlook.hold_on_ranks && !outlook.hold_on_ranks->cure().empty())
        summary.core_hours_forgone =
            outlook.predicted_gain.value_or(Saving()).expected * summary.core_hours;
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

JobSummary JobSummary::of_other_user(const WatchedJob &job) {
    const JobStep &last = job.last;
    const CoreHours hours = job.hours();
    JobSummary summary{.description = {.identity = {.program = last.program}, .ranks = last.ranks},
                       .user = user_name(job.user),
                       .runs = job.runs,
                       .last_run = PastRun{.date = date_text(time_in_unique_name(last.name)),
                                           .treatment = last.got},
                       .outlook = {.state = last.state,
                                   .next = last.next,
                                   .predicted_gain = job.predicted(),
                                   .core_hours_saved = hours.saved},
                       .is_tested = last.state == JobState::placed,
                       .core_hours = hours.used};
    if (last.recorded_seconds > 0)
        summary.mpi_share = std::min(last.mpi_seconds / last.recorded_seconds, 1.0);
    if (const auto measured = job.measurements(); !measured.empty()) {
        summary.outlook.subject = measured.front().treatment;
        summary.outlook.measured_gain = measured.front().gain;
    }
    summary.core_hours_to_save = hours_to_save(summary);
    for (const Opportunity &own : job.opportunities())
        summary.core_hours_forgone += own.needs == Move::cores ? 0 : own.expected;
    return summary;
}

std::string gain_cell(const MeasuredGain &gain) {
    return in_percent(gain.share) + " (" + in_percent(gain.low) + " to " + in_percent(gain.high) +
           ")";
}

std::string gain_text(Treatment treatment, const MeasuredGain &gain) {
    const std::string change = treatment == Treatment::stated ? "the stated order"
                               : !pins(treatment)             ? "the map"
                               : renumbers(treatment)         ? "the map with pinning"
                                                              : "pinning";
    if (gain.is_loss())
        return change + " makes a run " + in_percent(-gain.share) + "% longer (" +
               in_percent(-gain.high) + " to " + in_percent(-gain.low) + "%).";
    const std::string range = in_percent(gain.low) + " to " + in_percent(gain.high) + "%";
    return gain.is_gain()
               ? change + " saves " + in_percent(gain.share) + "% of a run (" + range + ")."
               : change + " has shown no sure gain: it saves " + range + " of a run.";
}

std::string JobSummary::measured_cell() const {
    const auto &gain = outlook.measured_gain;
    return gain ? gain_cell(*gain) : is_tested ? "not yet known" : "";
}

std::string JobSummary::measurement() const {
    if (const auto &gain = outlook.measured_gain)
        return "Measured in " + counted(runs, "run") + ", " + gain_text(outlook.subject, *gain);
    return is_tested ? "The measured gain is not yet known, after " + counted(runs, "run") + "."
                     : "";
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
