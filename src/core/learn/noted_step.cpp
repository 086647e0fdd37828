#include "core/learn/noted_step.hpp"

#include "core/base/folder.hpp"
#include "core/launcher/launchers.hpp"

namespace radixrank {

NotedStep::NotedStep(const std::string &part, JobStep starting)
    : step(std::move(starting)), part_(part), path_(Ledger(part).step_path(step.name)) {}

JobStep NotedStep::unwatched(const JobIdentity &identity, int ranks, int nodes, bool has_order,
                             const std::string &reason) {
    JobStep step{.name = unique_name(),
                 .program = identity.name(),
                 .ranks = ranks,
                 .nodes = nodes,
                 .cores = cores_per_rank(current_environment()) * ranks,
                 .is_watched = false,
                 .got = has_order ? Treatment::stated : Treatment::launcher,
                 .why = reason};
    step.set_ids(current_environment());
    return step;
}

void NotedStep::store() {
    step.seconds = std::max(seconds_since(step.name), step.recorded_seconds);
    Ledger(part_).store(step);
}

std::string why_chosen(Treatment got, const Outlook &outlook, const MoveLimit &limit,
                       bool is_known) {
    if (got != Treatment::launcher)
        return !is_known             ? "that has proved a gain at another size"
               : got != outlook.best ? "LEARN was trying that"
                                     : "that has been the quickest so far";
    if (limit.move == Move::none)
        return limit.reason();
    if (const auto &hold = outlook.first_hold(); hold && outlook.state != JobState::placed)
        return without_paths(hold->reason);
    switch (outlook.state) {
    case JobState::placed:
        return "it was a control run, against which the gain is measured";
    case JobState::no_gain:
        return "no change is predicted to save enough, or what was tried has saved nothing";
    case JobState::slower:
        return "runs with another placement were slower";
    case JobState::changing:
        return "runs like it have had several kinds of traffic";
    default:
        return "no earlier run had shown what its traffic would be";
    }
}

} // namespace radixrank
