#include "core/advice/run_summary.hpp"

#include "core/base/quantity.hpp"
#include "core/order/order_spec.hpp"

#include <numeric>

namespace radixrank {
namespace {

std::string percent_number(double share) {
    const double percent = std::max(100 * share, 0.0);
    return fixed(percent, percent >= 0.05 && percent < 0.95 ? 1 : 0);
}

std::string ranks_text(const std::vector<int> &ascending) {
    return (ascending.size() == 1 ? "rank " : "ranks ") + runs_text(ascending, 4);
}

std::string shares_line(const RecordedJob &job, const TimeShares &time) {
    return printable(job.identity.name()) +
           (!time.is_measured ? " would run for "
            : job.is_partial  ? " had run for "
                              : " ran for ") +
           seconds_text(time.seconds) + " on " + counted(job.launch.size(), "rank") + ": " +
           shares_text(time) + ".";
}

// The busy ranks are those nearer to the busiest than to the mean.
std::string cause_of_waiting(const Recording &recording, const TimeShares &time) {
    const auto &computing = recording.usage.computing_seconds;
    const double mean = time.computing * time.seconds;
    const double most =
        computing.empty() ? mean : *std::max_element(computing.begin(), computing.end());
    if (2 * (most - mean) < (time.waiting - time.unexplained) * time.seconds)
        return "Waiting holds it back. The ranks compute for about as long as each other, but "
               "not at the same times.";
    std::vector<int> busy;
    for (int rank = 0; rank < count_of(computing); rank++)
        if (2 * computing[rank] >= most + mean)
            busy.push_back(rank);
    return "Uneven work holds it back: " + ranks_text(busy) +
           (busy.size() == 1 ? " computes for " : " compute for up to ") + seconds_text(most) +
           ", and the mean is " + seconds_text(mean) + ".";
}

// The largest cause. If that is not known, the next too.
Words cause_lines(const RunSummary &summary, const TimeShares &time) {
    if (time.computing >= 1 - notable_share)
        return {"Little time is lost to MPI."};
    const double for_computing = time.waiting - time.unexplained;
    const double known = std::max(for_computing, time.transfer);
    Words lines;
    if (time.unexplained > known)
        lines.emplace_back("Much of the waiting is unexplained: it may be for a core, for files, "
                           "or for a slower network than the costs say.");
    if (lines.empty() || known >= notable_share)
        lines.push_back(for_computing >= time.transfer ? cause_of_waiting(summary.recording, time)
                                                       : summary.bottleneck());
    return lines;
}

std::string remedy_line(const RunSummary &summary) {
    const Advice &advice = summary.advice;
    const Candidate &best = advice.best();
    if (!advice.saves_time)
        return std::string("Placement will not ") +
               (best.kind == Candidate::Kind::launcher ? "help" : "shorten the transfer") +
               ": no " + (advice.quotas.empty() ? "" : "safe ") +
               "order or map is predicted to save " + share_text(advice.margin) +
               (advice.saving ? " of the run." : " of the transfer.");
    const bool is_slight = advice.saving && advice.saving->high < advice.margin;
    const std::string start =
        (is_slight ? "Placement will hardly help: " : "Placement can help: ") +
        summary.name_of(best) + " is predicted to save ";
    if (!advice.saving)
        return start + share_text(1 - advice.share_of_default(best)) + " of the transfer.";
    if (advice.is_already_placed)
        return "The placement in use is as quick as any found. It is predicted to save " +
               saving_text(*advice.saving) + " against the launcher's order.";
    return start + saving_text(*advice.saving) + " of the run.";
}

} // namespace

std::string share_text(double share) { return percent_number(share) + "%"; }

std::string shares_text(const TimeShares &time) {
    return share_text(time.computing) + " computing, " + share_text(time.waiting) +
           " waiting for other ranks, and " + share_text(time.transfer) + " transfer";
}

std::string saving_text(const Saving &saving) {
    const std::string low = percent_number(saving.low);
    return (low == percent_number(saving.high) ? "" : low + " to ") + share_text(saving.high);
}

Words RunSummary::lines() const {
    Words lines = advice.time ? cause_lines(*this, *advice.time) : Words{bottleneck()};
    if (advice.time && recording.job)
        lines.insert(lines.begin(), shares_line(*recording.job, *advice.time));
    if (recording.job)
        for (const BindingFault &fault : recording.job->binding_faults)
            lines.push_back(fault.text());
    lines.push_back(remedy_line(*this));
    return lines;
}

int RunSummary::slowest_phase() const {
    const auto &phases = advice.launcher().prediction.phases;
    const auto is_quicker = [](const auto &a, const auto &b) { return a.seconds < b.seconds; };
    return static_cast<int>(std::max_element(phases.begin(), phases.end(), is_quicker) -
                            phases.begin());
}

std::string RunSummary::bottleneck() const {
    const Prediction &whole = advice.launcher().prediction;
    if (whole.seconds <= 0)
        return "No traffic between ranks was seen.";
    if (advice.time && advice.time->of_latency > 0.5)
        return "Transfer holds it back, in small messages that wait for each other.";
    const int number = slowest_phase();
    const PhasePrediction &phase = whole.phases[number];
    const auto starts = layout.node_starts();
    const auto node =
        std::upper_bound(starts.begin(), starts.end(), phase.slot) - starts.begin() - 1;
    const bool is_of_node = starts.size() > 2 && phase.level >= node_level(layout.levels());
    return std::string(advice.time ? "Transfer holds it back, at " : "The bottleneck is ") +
           resource_of(phase) + ": the busiest" +
           (is_of_node ? ", on node " + std::to_string(node) + "," : "") + " carries " +
           rounded_bytes(phase.bytes) + " in the " + workload.phases[number].subject + ".";
}

std::string RunSummary::name_of(const Candidate &candidate) const {
    using Kind = Candidate::Kind;
    if (candidate.kind == Kind::launcher)
        return "the default";
    if (candidate.is_portable())
        return "order " + candidate.order_text +
               (candidate.kind == Kind::tiling ? " of split levels" : "");
    return advice.best().kind == Kind::map && &candidate != &advice.best() ? "another map"
                                                                           : "a map";
}

std::string RunSummary::resource_of(const PhasePrediction &phase) const {
    const auto &levels = layout.levels();
    if (phase.is_rank)
        return "a rank's own way to the network";
    if (phase.level < 0)
        return "the node's memory";
    const bool is_node = phase.level == node_level(levels);
    const std::string label = is_node ? "node" : printable(level_label(levels, phase.level));
    const bool is_cache = label == "l3" || label == "l2" || label == "l1";
    return (is_cache          ? "an " + upper(label) + " cache"
            : label == "numa" ? "a NUMA domain"
                              : "a " + label) +
           (phase.is_memory ? "'s memory"
            : is_node       ? "'s network link"
                            : "'s link");
}

std::string summary_at_end(Recording recording, const RecordedJob &job, AdviceOptions options) {
    recording.job = job;
    options.effort = Effort::low;
    options.kinds = job.programs;
    const MappingTarget target{.launch = job.launch};
    const Workload workload = Workload::take_from(recording);
    const Advice advice = advise(workload, recording, target, options);
    Words lines = RunSummary{.recording = recording,
                             .workload = workload,
                             .layout = job.launch.layout,
                             .advice = advice}
                      .lines();
    if (advice.saves_time && !advice.is_already_placed && advice.saving &&
        advice.saving->high >= advice.margin)
        lines.emplace_back(job.ties.value_or(Words()).empty()
                               ? "RADIXRANK_LEARN=FOLDER applies that from the next run on."
                               : "If the program works under any order, RADIXRANK_LEARN=FOLDER "
                                 "with RADIXRANK_MOVE=ranks applies that from the next run on.");
    return join(lines, "\n");
}

} // namespace radixrank
