#include "tool/reports/steps_report.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/folder.hpp"
#include "core/base/quantity.hpp"
#include "core/learn/liveness.hpp"
#include "tool/reports/job_summary.hpp"
#include "tool/reports/totals_report.hpp"

namespace radixrank {
namespace {

struct StepView {
    StepView(const JobStep &own, const WatchedJob &of_job)
        : step(own), job(of_job),
          hours(core_hours_of(own, of_job.prospect.value_or(Prospect()).share_of_transfer)) {}

    bool is_recorded() const { return hours.used > hours.not_measured; }
    double share(double part) const { return part / (hours.used - hours.not_measured); }

    const char *ending() const {
        if (step.has_ended)
            return "finished";
        return is_still_going("", seconds_since(step.name) - step.seconds, false) ? "running"
                                                                                  : "cut off";
    }

    Words verdict() const {
        const std::string end = ending();
        Words lines;
        if (is_recorded())
            lines.push_back(
                shares_text({.computing = share(hours.computing),
                             .waiting = share(hours.waiting),
                             .transfer = share(hours.transfer)}) +
                (step.has_ended ? "" : " in its first " + seconds_text(step.recorded_seconds)) +
                "." +
                (share(hours.bad_binding) >= 0.005 ? " Ranks had no core for the other " +
                                                         share_text(share(hours.bad_binding)) + "."
                                                   : "") +
                " " + cause());
        for (int kind = 0; kind < count_of(step.faults); kind++)
            if (step.faults[kind] > 0)
                lines.push_back(BindingFault{.kind = static_cast<BindingFault::Kind>(kind),
                                             .ranks = step.faults[kind],
                                             .job_size = step.ranks}
                                    .text());
        if (end == "cut off")
            lines.emplace_back(
                step.is_watched ? "It did not reach MPI_Finalize: it was killed, crashed or exited."
                                : "It was killed, or crashed.");
        if (const std::string text = remedy(); !text.empty())
            lines.push_back(text);
        return lines;
    }

    std::string cause() const {
        const double waiting = hours.waiting + hours.bad_binding;
        if (share(hours.computing) >= 1 - notable_share)
            return "Little time is lost to MPI.";
        if (hours.transfer > waiting)
            return "Transfer holds it back.";
        if (hours.bad_binding > hours.waiting)
            return "Waiting for a core holds it back.";
        if (2 * (step.most_computing_seconds - step.computing_seconds) <
            share(waiting) * step.recorded_seconds)
            return "Waiting holds it back.";
        return "Uneven work holds it back: rank " + std::to_string(step.busiest_rank) +
               " computes for " + seconds_text(step.most_computing_seconds) + ", and the mean is " +
               seconds_text(step.computing_seconds) + ".";
    }

    // As the job stands now.
    std::string remedy() const {
        Words sentences;
        const auto measured = job.measurements();
        if (!measured.empty())
            sentences.push_back("As measured in this job's runs, " +
                                gain_text(measured.front().treatment, measured.front().gain));
        else if (const auto saving = job.predicted())
            sentences.push_back(saving->high < least_predicted_gain
                                    ? "Another order will not help."
                                    : "A map is predicted to save " + saving_text(*saving) +
                                          " of a run.");
        for (const Opportunity &own : job.opportunities())
            sentences.push_back(
                rule_for(own) + " would allow " +
                (own.needs == Move::cores ? "pinning" : "the map") +
                (own.tie.empty() ? "."
                                 : ", if it works under any order: " + printable(own.tie) + "."));
        return join(sentences, " ");
    }

    std::string change() const {
        if (step.got == Treatment::stated)
            return "applied an order";
        Words changes;
        if (renumbers(step.got))
            changes.push_back(step.renumbered > 0
                                  ? "renumbered " + std::to_string(step.renumbered) + " of " +
                                        counted(step.ranks, "rank")
                                  : "applied the map");
        if (pins(step.got))
            changes.emplace_back("pinned its processes");
        return changes.empty() ? "changed nothing"
                               : join(changes, " and ") +
                                     (step.label.empty() ? "" : " (" + printable(step.label) + ")");
    }

    std::string text() const {
        const std::string end = ending();
        const std::string time = end == "running" ? ", running for " + seconds_text(step.seconds)
                                                  : " for " + seconds_text(step.seconds);
        std::string text =
            printable(step.job_id) + ": " + printable(step.program) + " of " + user_name(job.user) +
            " at " + date_text(time_in_unique_name(step.name)) + ", " +
            counted(step.ranks, "rank") + " on " + counted(step.nodes, "node") + time + "\n";
        Words lines = verdict();
        lines.push_back("radixrank " + change() + (step.is_watched ? "" : " and did not watch it") +
                        ", because " + printable(step.why) + ".");
        for (const std::string &line : lines)
            text += "  " + wrapped(line, 2) + "\n";
        return text;
    }

    Json json() const {
        const auto of_run = [&](double part) { return is_recorded() ? Json(share(part)) : Json(); };
        return {{"job_id", step.job_id},
                {"array_id", or_null(step.array_id)},
                {"user", user_name(job.user)},
                {"program", step.program},
                {"date", date_text(time_in_unique_name(step.name))},
                {"ranks", step.ranks},
                {"nodes", step.nodes},
                {"seconds", step.seconds},
                {"core_hours_used", hours.used},
                {"ending", ending()},
                {"watched", step.is_watched},
                {"computing", of_run(hours.computing)},
                {"waiting", of_run(hours.waiting)},
                {"transfer", of_run(hours.transfer)},
                {"bad_binding", of_run(hours.bad_binding)},
                {"verdict", join(verdict(), " ")},
                {"got", name_of(step.got)},
                {"change", change()},
                {"why", step.why}};
    }

    const JobStep &step;
    const WatchedJob &job;
    CoreHours hours;
};

std::vector<Json> steps_as_json(const Usage &usage) {
    std::vector<Json> items;
    for (const auto &[step, job] : usage.steps)
        items.push_back(StepView(step, usage.jobs[job]).json());
    return items;
}

} // namespace

std::string steps_text(const Usage &usage) {
    return join(usage.steps, "\n", [&](const Usage::StepOfJob &own) {
        return StepView(own.step, usage.jobs[own.job]).text();
    });
}

std::string steps_json(const Usage &usage) {
    return document(
        {{"format", "radixrank-steps"}, {"version", 1}, {"steps", steps_as_json(usage)}});
}

std::string steps_csv(const Usage &usage) {
    const auto items = steps_as_json(usage);
    return to_csv(items.front(), items);
}

} // namespace radixrank
