#include "core/learn/verdict.hpp"

#include "core/base/student.hpp"
#include "core/learn/failure.hpp"

#include <cmath>

namespace radixrank {
namespace {

constexpr double least_loss = 0.02;
constexpr double large_loss = 1.0 / 3;
constexpr double least_noise = 0.005;

// Runs that were killed got through unequal work in much the same time.
bool is_same_work(const PastRun &a, const PastRun &b) {
    const auto are_near = [](double x, double y, double share) {
        return std::abs(x - y) <= share * std::max(x, y);
    };
    return a.is_partial == b.is_partial &&
           (a.is_partial ? are_near(a.seconds, b.seconds, 0.25) : are_near(a.work, b.work, 0.05));
}

// The test is made before every run, so it must be strict. It is less so once, before the fifth
// run, for a loss so large that noise is seldom the cause and each further run with the map is
// dear.
double confidence_for(int freedom, double loss) {
    if (freedom == 2 && loss > std::log1p(large_loss))
        return 0.95;
    return freedom <= 2 ? 0.98 : 0.995;
}

// A job that has gone back stays there on weaker evidence, or it would alternate.
bool is_slower(const Sample &placed, const Sample &launcher, bool has_gone_back) {
    const auto loss = LogRatio::of(placed, launcher, Noise::shared, least_noise);
    if (!loss)
        return false;
    const double margin = has_gone_back ? 1.5 * loss->standard_error
                                        : loss->margin(confidence_for(loss->freedom, loss->value));
    return loss->value > std::max(margin, least_loss);
}

// As when one command line serves inputs in turn: the last run's map is then the wrong one.
bool keeps_changing(const std::vector<PastRun> &runs) {
    std::vector<const Signature *> newest;
    for (auto run = runs.rbegin(); run != runs.rend() && newest.size() < 3; ++run)
        if (run->is_recorded())
            newest.push_back(&run->signature);
    return newest.size() == 3 && newest[0]->differs_from(*newest[1]) &&
           newest[1]->differs_from(*newest[2]);
}

// Any run that is kept counts, since a program may write its checkpoint only in some.
std::string tie_among(const std::vector<PastRun> &runs, const Words &ties_now) {
    if (!ties_now.empty())
        return ties_now.front();
    bool is_shown_free = false;
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        if (run->ties && !run->ties->empty())
            return run->ties->front();
        is_shown_free = is_shown_free || (run->ties && run->is_recorded());
    }
    return is_shown_free ? "" : "no run has yet shown that its ranks are free to move";
}

} // namespace

std::string cure_for(JobState state) {
    switch (state) {
    case JobState::tied:
        return "If the program works under any order, RADIXRANK_MOVE=ranks allows the map.";
    case JobState::watching:
        return "RADIXRANK_MOVE=safe allows the map, unless the ranks are tied to their places.";
    case JobState::failed:
        return "To try the map again, remove the job's entry.";
    default:
        return "";
    }
}

std::string fingerprint_text(const Map &map) { return std::to_string(map.fingerprint()); }

Verdict Verdict::on(const LearntMap &learnt, const std::vector<PastRun> &runs, Move move,
                    const Words &ties) {
    const std::string map = fingerprint_text(learnt.map);
    std::vector<const PastRun *> alike;
    const PastRun *last_placed = nullptr;
    for (const PastRun &run : runs) {
        if (run.shape != learnt.shape || run.signature.differs_from(learnt.signature) ||
            !run.is_recorded())
            continue;
        alike.push_back(&run);
        if (run.map == map)
            last_placed = &run;
    }
    Sample placed; // times for a unit of work
    Sample launcher;
    for (const PastRun *run : alike)
        if (last_placed && is_same_work(*run, *last_placed) &&
            (run->map.empty() || run->map == map))
            (run->map.empty() ? launcher : placed).push_back(run->seconds / (run->work + 1));

    Verdict verdict{.state = JobState::placed, .predicted_gain = learnt.saving};
    if (!launcher.empty())
        verdict.measured_gain = 1 - geometric_mean(placed) / geometric_mean(launcher);
    const auto hold = [&](JobState state, const std::string &reason) {
        if (verdict.state == JobState::placed && !reason.empty()) {
            verdict.state = state;
            verdict.reason = printable(reason);
        }
    };
    if (!learnt.is_needed && learnt.saving.high < least_predicted_gain && !last_placed)
        verdict.state = JobState::no_gain;
    hold(JobState::failed, failure_among(runs));
    if (move == Move::none)
        hold(JobState::watching, "RADIXRANK_MOVE is none");
    if (move == Move::safe)
        hold(JobState::tied, tie_among(runs, ties));
    if (keeps_changing(runs))
        hold(JobState::changing, "its traffic changes from run to run");
    if (!launcher.empty() && is_slower(placed, launcher, alike.back()->state == JobState::slower))
        hold(JobState::slower, "runs with the map were slower");
    return verdict;
}

} // namespace radixrank
