#include "core/learn/outlook.hpp"

#include "core/learn/failure.hpp"

#include <map>

namespace radixrank {
namespace {

// Of a run's time, for a job to be called slower.
constexpr double least_loss = 0.02;

// The runner-up waits until the advice has had its share of so many runs.
constexpr int runs_before_runner_up = 8;

int candidate_of(Treatment treatment) { return static_cast<int>(treatment); }

// Only runs on like allocations are compared, once there are two. Until then the job goes by all.
Runs comparable_runs(const JobFacts &facts) {
    Runs all;
    Runs alike;
    std::string last_stated;
    for (const PastRun *run : facts.runs)
        if (run->treatment == Treatment::stated)
            last_stated = run->map;
    for (const PastRun *run : facts.runs) {
        if (run->treatment == Treatment::stated && run->map != last_stated)
            continue;
        const bool is_alike = run->allocation.is_like(facts.allocation);
        const AdvisedMap *advised = facts.map_of(run->treatment.value_or(Treatment::launcher));
        if (is_alike && advised && advised->fingerprint() != run->map)
            continue; // the advice has changed since
        all.push_back(run);
        if (is_alike)
            alike.push_back(run);
    }
    return alike.size() >= 2 ? alike : all;
}

Trials trials_of(const Runs &runs) {
    Trials trials;
    for (const PastRun *run : runs) {
        const bool has_result = run->is_recorded() && !run->other_traffic &&
                                (!run->ending.is_going || !run->is_partial);
        trials.push_back(
            {.candidate = candidate_of(run->treatment.value_or(Treatment::launcher)),
             .number = run->number,
             .cost = has_result ? std::optional(run->seconds / (run->work + 1)) : std::nullopt,
             .is_running = run->ending.is_going && !has_result});
    }
    return trials;
}

// No run with the change has had the job's traffic. One such run may have had another input, but
// not if the program is known to look at its place.
bool alters_traffic(const JobFacts &facts, bool (*change)(Treatment)) {
    for (const PastRun *run : facts.runs)
        if (run->got(change) && run->is_recorded() && !run->other_traffic)
            return false;
    int evidence = 0;
    for (const PastRun *run : facts.strays)
        if (run->got(change) && !run->ending.is_going)
            evidence += run->is_partial || run->ties.value_or(Words()).empty() ? 1 : 2;
    return evidence >= 2;
}

std::optional<Hold> hold_on(bool (*change)(Treatment), const JobFacts &facts) {
    if (const std::string failure = failure_among(facts.related, change); !failure.empty())
        return Hold{.state = JobState::failed, .reason = printable(failure)};
    if (alters_traffic(facts, change))
        return Hold{.state = JobState::changing,
                    .reason = "its traffic changes with its placement"};
    if (facts.limit.move < (change == pins ? Move::cores : Move::safe))
        return Hold{.state = JobState::watching, .reason = facts.limit.reason()};
    if (const std::string tie = facts.tie();
        change == renumbers && facts.limit.move == Move::safe && !tie.empty())
        return Hold{.state = JobState::tied, .reason = printable(tie)};
    return std::nullopt;
}

bool is_on_offer(const std::optional<LearntAdvice> &advice) {
    return advice && advice->is_worth_a_trial();
}

std::vector<int> allowed_candidates(const JobFacts &facts, const Trials &trials, bool may_renumber,
                                    bool may_pin) {
    const auto ratio = [&](Treatment treatment) {
        return time_ratio(candidate_of(treatment), trials).value_or(HUGE_VAL);
    };
    const bool has_map = may_renumber && is_on_offer(facts.advice);
    const bool spreads = may_pin && facts.allocation.can_spread;
    const std::pair<Treatment, bool> offers[] = {
        {Treatment::map, has_map},
        {Treatment::pinned_by_map,
         may_pin && facts.wants_map_within_nodes() && is_on_offer(facts.advice_within_nodes)},
        {Treatment::pinned, spreads},
        {Treatment::pinned_with_map,
         has_map && spreads && ratio(Treatment::map) < 1 && ratio(Treatment::pinned) < 1},
        // If the advice loses, the model is wrong about a map that it finds as good.
        {Treatment::runner_up, has_map && facts.map_of(Treatment::runner_up) &&
                                   count_of(trials) >= runs_before_runner_up &&
                                   ratio(Treatment::map) < 1}};
    std::vector<int> candidates;
    for (const auto &[treatment, is_allowed] : offers)
        if (is_allowed)
            candidates.push_back(candidate_of(treatment));
    return candidates;
}

Decision decision_in(const JobFacts &facts, Trials trials, const std::vector<int> &candidates) {
    if (const int map = candidate_of(Treatment::map);
        facts.allocation.needs_map && contains(candidates, map))
        return {.best = map, .next = map};
    for (int run = 0; run < facts.starting_before; run++)
        trials.push_back({.candidate = Decision::after(trials, candidates).next,
                          .number = trials.empty() ? 1 : trials.back().number + 1,
                          .is_running = true});
    return Decision::after(trials, candidates);
}

void add_measurements(const Runs &runs, const Trials &trials, Outlook &outlook) {
    std::map<Treatment, std::pair<int, double>> runs_and_core_seconds;
    for (const PastRun *run : runs) {
        if (const Treatment treatment = run->treatment.value_or(Treatment::launcher);
            treatment != Treatment::launcher) {
            runs_and_core_seconds[treatment].first++;
            runs_and_core_seconds[treatment].second += run->seconds * run->allocation.cores;
        }
    }
    int most_runs = 0;
    for (const auto &[treatment, use] : runs_and_core_seconds) {
        if (use.first > std::exchange(most_runs, std::max(most_runs, use.first)))
            outlook.subject = treatment;
        const auto gain = MeasuredGain::of(candidate_of(treatment), trials);
        if (!gain)
            continue;
        const auto last = std::find_if(runs.rbegin(), runs.rend(), [&, own = treatment](auto *run) {
            return run->treatment == own;
        });
        outlook.measurements.push_back({.arm = arm_of((*last)->allocation, treatment, (*last)->map),
                                        .treatment = treatment,
                                        .gain = *gain});
        if (gain->is_gain() || gain->is_loss()) {
            outlook.has_proof = true;
            outlook.core_hours_saved += use.second * gain->share / (1 - gain->share) / 3600;
        }
    }
    if (outlook.best != Treatment::launcher)
        outlook.subject = outlook.best;
    outlook.measured_gain = MeasuredGain::of(candidate_of(outlook.subject), trials);
    std::stable_partition(outlook.measurements.begin(), outlook.measurements.end(),
                          [&](const ArmGain &own) { return own.treatment == outlook.subject; });
}

} // namespace

const Words &job_state_names() {
    static const auto *const names = new Words{"learning", "placed", "no gain", "slower",
                                               "changing", "tied",   "failed",  "watching"};
    return *names;
}

std::string Hold::cure() const {
    switch (state) {
    case JobState::tied:
        return "If the program works under any order, RADIXRANK_MOVE=ranks allows the map.";
    case JobState::watching:
        return "RADIXRANK_MOVE=safe allows it, unless the ranks are tied to their places.";
    case JobState::failed:
        return "To try it again, remove the job's entry.";
    default:
        return "";
    }
}

// Any run that is kept counts, since a program may write its checkpoint only in some.
std::string JobFacts::tie() const {
    if (!ties.empty())
        return ties.front();
    bool is_shown_free = false;
    for (auto run = related.rbegin(); run != related.rend(); ++run) {
        const std::optional<Words> &shown = (*run)->ties;
        if (shown && !shown->empty())
            return shown->front();
        is_shown_free = is_shown_free || (shown && (*run)->is_recorded());
    }
    return is_shown_free ? "" : "no run has yet shown that its ranks are free to move";
}

bool JobFacts::wants_map() const { return !hold_on(renumbers, *this); }

bool JobFacts::wants_map_within_nodes() const {
    return !allocation.shape_within_nodes.empty() &&
           (limit.move == Move::cores || (limit.move == Move::safe && !tie().empty()));
}

const AdvisedMap *JobFacts::map_of(Treatment treatment) const {
    if (treatment == Treatment::pinned_by_map)
        return advice_within_nodes ? &advice_within_nodes->best : nullptr;
    if (!advice || !renumbers(treatment))
        return nullptr;
    const auto &second = advice->runner_up;
    return treatment != Treatment::runner_up ? &advice->best : second ? &*second : nullptr;
}

Outlook Outlook::of(const JobFacts &facts) {
    const Runs runs = comparable_runs(facts);
    const Trials trials = trials_of(runs);
    const auto on_ranks = hold_on(renumbers, facts);
    const auto on_cores = hold_on(pins, facts);
    const auto candidates = allowed_candidates(facts, trials, !on_ranks, !on_cores);
    const Decision decision = decision_in(facts, trials, candidates);
    Outlook outlook{.best = static_cast<Treatment>(decision.best),
                    .next = static_cast<Treatment>(decision.next),
                    .tie = facts.tie()};
    // A job that is held back gets no advice, so nobody knows what it forgoes.
    if (!facts.advice || is_on_offer(facts.advice))
        outlook.hold_on_ranks = on_ranks;
    if (facts.allocation.can_spread || is_on_offer(facts.advice_within_nodes))
        outlook.hold_on_cores = on_cores;
    add_measurements(runs, trials, outlook);
    for (const auto &hold : {on_ranks, on_cores})
        outlook.has_proof = outlook.has_proof || (hold && hold->state == JobState::failed);
    if (facts.advice) {
        outlook.label = facts.advice->best.label;
        outlook.predicted_gain = facts.advice->best.saving;
    }

    const bool has_untried = std::any_of(candidates.begin(), candidates.end(), [&](int candidate) {
        return std::all_of(trials.begin(), trials.end(), [&](const Trial &trial) {
            return trial.candidate != candidate || trial.is_running;
        });
    });
    const bool is_retried = outlook.next != Treatment::launcher && !outlook.has_proof;
    if (outlook.best != Treatment::launcher || has_untried || is_retried)
        outlook.state = JobState::placed;
    else if (const auto &hold = outlook.first_hold())
        outlook.state = hold->state;
    else if (time_ratio(candidate_of(outlook.subject), trials).value_or(1) > 1 + least_loss)
        outlook.state = JobState::slower;
    else if (facts.advice)
        outlook.state = JobState::no_gain;
    return outlook;
}

} // namespace radixrank
