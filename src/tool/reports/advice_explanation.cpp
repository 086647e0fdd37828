// What follows the verdict: how the advice gains, and why it was chosen.
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/order/order_spec.hpp"
#include "tool/reports/advice_report.hpp"

#include <numeric>

namespace radixrank {
namespace {

std::string shape_text(const std::vector<int> &extents) { return join(extents, " x "); }

// "an 8 x 8 grid"
std::string grid_text(const std::vector<int> &extents) {
    const int first = extents.front();
    return (std::to_string(first)[0] == '8' || first == 11 || first == 18 ? "an " : "a ") +
           shape_text(extents) + " grid";
}

int nodes_holding(const std::vector<char> &is_busy, const Layout &layout, const Map &map) {
    const auto starts = layout.node_starts();
    const auto first = map.ranks_by_slot().begin();
    int nodes = 0;
    for (int node = 0; node + 1 < count_of(starts); node++)
        nodes += std::any_of(first + starts[node], first + starts[node + 1],
                             [&](int rank) { return is_busy[rank]; })
                     ? 1
                     : 0;
    return nodes;
}

int most_improved_phase(const Advice &advice) {
    const auto saved = [&](int phase) {
        return advice.launcher().prediction.phases[phase].seconds -
               advice.best().prediction.phases[phase].seconds;
    };
    int best = 0;
    for (int phase = 1; phase < count_of(advice.best().prediction.phases); phase++)
        best = saved(phase) > saved(best) ? phase : best;
    return best;
}

// What the best candidate does for the traffic, as the end of a sentence.
std::string remedy_of(const AdviceReport &report) {
    const Advice &advice = report.advice;
    const Layout &layout = report.target.launch.layout;
    const int improved = most_improved_phase(advice);
    const TrafficPhase &phase = report.workload.phases[improved];
    std::vector<double> bytes(layout.size());
    add_bytes_by_rank(phase, bytes);
    const auto is_busy = busy_ranks_among(bytes);
    const int nodes_before = nodes_holding(is_busy, layout, advice.launcher().map());
    const int nodes_after = nodes_holding(is_busy, layout, advice.best().map());
    const bool is_for_latency = advice.time && advice.time->of_latency > 0.5;
    if (nodes_after > nodes_before && !is_for_latency)
        return "spread the " + counted(std::count(is_busy.begin(), is_busy.end(), 1), "busy rank") +
               " of the " + phase.subject + " over " + counted(nodes_after, "node") +
               " in place of " + std::to_string(nodes_before) + ", so that they have more links.";
    const auto tile = report.node_tile(advice.best());
    const auto tile_before = report.node_tile(advice.launcher());
    if (tile && tile != tile_before)
        return "place the " + shape_text(advice.grid) + " grid in tiles of " + shape_text(*tile) +
               ", one to a node" +
               (tile_before ? ", in place of " + shape_text(*tile_before) : "") + ".";
    const double before = report.totals_of(advice.launcher()).bytes_between_nodes;
    const double after = report.totals_of(advice.best()).bytes_between_nodes;
    if (after < 0.95 * before)
        return (advice.grid.empty()
                    ? "put the ranks that exchange most on one node"
                    : "give each node a compact part of the " + shape_text(advice.grid) + " grid") +
               ". Then " + rounded_bytes(after) + " go between nodes in place of " +
               rounded_bytes(before) + ".";
    if (is_for_latency)
        return "put ranks that wait for each other's messages close together.";
    const PhasePrediction &slow = advice.launcher().prediction.phases[improved];
    return slow.is_memory || slow.level > node_level(layout.levels())
               ? "rearrange the ranks so that less traffic meets inside a node."
               : "share the traffic more evenly among the network's links.";
}

std::string ranks_under(const Quota &quota) {
    const auto ranks = std::count_if(quota.weights.begin(), quota.weights.end(),
                                     [](double weight) { return weight > 0; });
    return "the " + counted(ranks, "rank") +
           (quota.kind == Quota::Kind::apart    ? " to be kept apart"
            : quota.kind == Quota::Kind::memory ? " that hold most memory"
                                                : " that write most files");
}

std::string advice_of(const AdviceReport &report) {
    const Advice &advice = report.advice;
    if (advice.best().kind == Candidate::Kind::launcher)
        return "keep the default.";
    if (advice.saves_time)
        return "use " + report.summary().name_of(advice.best()) + " to " + remedy_of(report);
    if (const int broken = advice.launcher().broken_quota; broken >= 0)
        return "spread " + ranks_under(advice.quotas[broken]) +
               " over the nodes, which the default does not.";
    return advice.evens_computing ? "even out the computing over the nodes."
                                  : "place the ranks to suit the GPUs or the network's routes.";
}

// Why a candidate that looks quicker was not advised.
Words remarks_on_choice(const AdviceReport &report) {
    const Advice &advice = report.advice;
    const Layout &layout = report.target.launch.layout;
    Words remarks;
    const auto refused =
        std::find_if(advice.candidates.begin(), advice.candidates.end(), [&](const Candidate &c) {
            return c.broken_quota >= 0 &&
                   (1 + advice.margin) * c.run_seconds < advice.best().run_seconds;
        });
    if (refused != advice.candidates.end()) {
        Quota counts = advice.quotas[refused->broken_quota];
        for (double &weight : counts.weights)
            weight = weight > 0 ? 1 : 0;
        const auto most_on_a_node = [&](const Candidate &candidate) {
            return static_cast<int>(highest_load(counts, layout, candidate.map()));
        };
        const int crowd = most_on_a_node(*refused);
        const int advised = most_on_a_node(advice.best());
        remarks.push_back(
            "Refused: " + report.summary().name_of(*refused) + " would take " +
            percent_text(advice.share_of_default(*refused)) + "% of the default's time, but it " +
            (crowd > advised ? "puts " + std::to_string(crowd) + " of " + ranks_under(counts) +
                                   " on one node. The advice puts at most " +
                                   std::to_string(advised) + " there."
                             : "shares out " + ranks_under(counts) + " less evenly."));
    }
    if (advice.evens_computing)
        remarks.push_back("The ranks compute for unequal times, and the advice mixes busy ones "
                          "with idle ones. The busiest node or socket then computes " +
                          percent_text(advice.best().computing_imbalance - 1) +
                          "% more than the mean, in place of " +
                          percent_text(advice.launcher().computing_imbalance - 1) + "%.");
    if (advice.is_refined)
        remarks.emplace_back("The map was last fitted to the GPUs or the network's routes, which "
                             "the predicted times leave out.");
    return remarks;
}

// What the recording could not show.
Words remarks_on_recording(const AdviceReport &report) {
    const auto &job = report.recording.job;
    const LevelTotals totals = report.totals_of(report.advice.launcher());
    const double much = 0.1 * std::accumulate(totals.bytes.begin(), totals.bytes.end(), 0.0);
    const std::string consequence =
        " That traffic is not in the prediction, so check the advice with `radixrank compare`.";
    Words remarks;
    if (job && job->mpi_io_bytes > much)
        remarks.push_back(
            "Unseen: the program moved " + rounded_bytes(job->mpi_io_bytes) +
            " through collective MPI-IO, which sends it between ranks by ways of its own." +
            consequence);
    double unmodelled = 0;
    for (const auto &communicator : report.recording.communicators)
        unmodelled += communicator.modelled ? 0 : communicator.bytes();
    if (unmodelled > much)
        remarks.push_back(
            "Unseen: collectives moved " + rounded_bytes(unmodelled) +
            " on intercommunicators, or on more communicators than a recording keeps apart." +
            consequence);
    if (report.workload.is_estimated())
        remarks.emplace_back("So many pairs of ranks communicate that the figures are estimates, "
                             "from a sample of them.");
    if (job && report.recording.usage.peak_memory.empty())
        remarks.emplace_back("This recording is from an earlier release, and has no phases, memory "
                             "or file bytes. A new one may give better advice.");
    else if (job && report.recording.channels.empty() && report.advice.saves_time)
        remarks.emplace_back(
            "This recording does not show which ranks wait for which, so all transfer is taken to "
            "hold up the run. The true saving may be much smaller or larger.");
    if (const auto &saving = report.advice.saving;
        saving && saving->low < saving->high && report.advice.saves_time)
        remarks.push_back("The machine's costs are not known, so the saving is a range. On a "
                          "typical cluster it would be " +
                          share_text(saving->expected) +
                          ". `radixrank bench --costs FILE` measures them, for --costs.");
    return remarks;
}

// Empty if LEARN would follow the advice, as far as the recording shows.
std::string remark_on_learning(const AdviceReport &report) {
    const auto &job = report.recording.job;
    if (report.advice.best().kind == Candidate::Kind::launcher || !job)
        return "";
    if (const auto &learnt = report.request.of_learn;
        learnt && learnt->outlook.state != JobState::learning)
        return why_not_placed(learnt->outlook);
    if (!job->ties || job->ties->empty())
        return "";
    return why_not_placed(
        {.hold_on_ranks = Hold{.state = JobState::tied, .reason = printable(job->ties->front())},
         .predicted_gain = report.advice.saving});
}

} // namespace

std::string AdviceReport::refusal_of(const Candidate &candidate) const {
    if (candidate.broken_quota < 0)
        return "";
    const Quota::Kind kind = advice.quotas[candidate.broken_quota].kind;
    return kind == Quota::Kind::apart    ? "breaks --apart"
           : kind == Quota::Kind::memory ? "crowds memory"
                                         : "crowds writers";
}

std::string AdviceReport::explanation() const {
    std::string text =
        (recording.matrix ? std::string(trim(recording.matrix->text())) + "\n" : "") +
        counted(recording.ranks(), "rank") + " on " +
        printable(describe(target.launch.layout.levels())) + ".";
    if (!advice.grid.empty())
        text += " They form " + grid_text(advice.grid) + ".";
    if (recording.job && recording.job->is_partial)
        text += " The recording is partial: the job had not ended.";
    return text + "\nAdvice: " + advice_of(*this);
}

Words AdviceReport::remarks() const {
    Words all = remarks_on_choice(*this);
    const Words more = remarks_on_recording(*this);
    all.insert(all.end(), more.begin(), more.end());
    if (const std::string remark = remark_on_learning(*this); !remark.empty())
        all.push_back(remark);
    return all;
}

} // namespace radixrank
