#include "tool/compare/experiment.hpp"

#include "core/base/text.hpp"
#include "core/order/map.hpp"

#include <climits>
#include <cmath>

namespace radixrank {
namespace {

constexpr double shown_confidence = 0.95;
constexpr double strict_confidence = 0.99;
constexpr double least_effect = 1.01; // a smaller ratio is called no difference
constexpr double clear_loss = 1.15;

// Lower is better. Of the first `rounds` rounds.
Sample costs(const Experiment &e, int candidate, Phase phase, int rounds = INT_MAX) {
    Sample sample;
    for (const auto &run : e.runs)
        if (run.task.candidate == candidate && run.task.phase == phase && run.task.round < rounds &&
            run.failure.empty())
            sample.push_back(e.higher_is_better ? 1 / run.value : run.value);
    return sample;
}

// Without the rounds that only the leaders ran: their luck in those is why they were chosen.
Sample all_costs(const Experiment &e, int candidate) {
    const int rounds = std::max(1, count_of(costs(e, 0, Phase::search)));
    Sample sample = costs(e, candidate, Phase::search, rounds);
    for (const double cost : costs(e, candidate, Phase::confirm))
        sample.push_back(cost);
    return sample;
}

// The one with the lowest mean cost over `rounds`; -1 if none has `least` runs.
int leader_of(const Experiment &e, const std::vector<int> &among, int rounds, int least) {
    int leader = -1;
    double lowest = HUGE_VAL;
    for (const int candidate : among) {
        const Sample sample = costs(e, candidate, Phase::search, rounds);
        if (count_of(sample) >= least && geometric_mean(sample) < lowest) {
            lowest = geometric_mean(sample);
            leader = candidate;
        }
    }
    return leader;
}

bool loses_clearly(const Sample &sample, const Sample &leader) {
    const auto ratio = ratio_of(sample, leader, strict_confidence);
    return ratio && (quantile(sample, 0) > clear_loss * quantile(leader, 1) ||
                     (sample.size() > 2 && ratio->low > least_effect));
}

// Who takes part in each round of the search that has begun or comes next. The baseline always
// does.
std::vector<std::vector<int>> contenders_by_round(const Experiment &e) {
    std::vector<int> contenders;
    for (int candidate = 0; candidate < count_of(e.orders); candidate++)
        if (candidate == 0 || e.failure(candidate).empty())
            contenders.push_back(candidate);
    std::vector<std::vector<int>> rounds = {contenders};
    for (int round = 1; round < e.repeats; round++) {
        const auto behind = [&](int c) {
            return count_of(costs(e, c, Phase::search, round)) < round;
        };
        if (std::any_of(contenders.begin(), contenders.end(), behind))
            break;
        const Sample leader = costs(e, leader_of(e, contenders, round, 1), Phase::search, round);
        const auto loses = [&](int c) {
            return loses_clearly(costs(e, c, Phase::search, round), leader);
        };
        contenders.erase(std::remove_if(contenders.begin() + 1, contenders.end(), loses),
                         contenders.end());
        rounds.push_back(contenders);
    }
    return rounds;
}

std::optional<Task> next_in_search(const Experiment &e) {
    const auto rounds = contenders_by_round(e);
    const int round = count_of(rounds) - 1;
    const auto &contenders = rounds.back();
    if (contenders.size() == 1)
        return std::nullopt;
    // Shuffled and rotated, so that drift in the machine favours nobody.
    const Map shuffle = Map::random(count_of(contenders), round);
    for (int turn = 0; turn < shuffle.size(); turn++) {
        const int candidate = contenders[shuffle.ranks_by_slot()[(turn + round) % shuffle.size()]];
        if (count_of(costs(e, candidate, Phase::search)) <= round)
            return Task{.phase = Phase::search, .round = round, .candidate = candidate};
    }
    return std::nullopt;
}

// 0 if there is none.
int best_challenger(const Experiment &e) {
    std::vector<int> sound;
    for (int candidate = 1; candidate < count_of(e.orders); candidate++)
        if (e.failure(candidate).empty())
            sound.push_back(candidate);
    const int kept = leader_of(e, contenders_by_round(e).back(), INT_MAX, 1);
    return kept > 0 ? kept : std::max(0, leader_of(e, sound, INT_MAX, 1));
}

// The challenger being measured afresh; 0 if that has not begun.
int confirming(const Experiment &e) {
    for (const auto &run : e.runs)
        if (run.task.phase == Phase::confirm && run.task.candidate != 0 &&
            e.failure(run.task.candidate).empty())
            return run.task.candidate;
    return 0;
}

bool worth_confirming(const Experiment &e, int challenger) {
    const auto speedup = e.speedup(challenger);
    return !speedup || speedup->value > least_effect || speedup->below_one() ||
           contains(e.dropped(), challenger);
}

int search_runs(const Experiment &e, int candidate) {
    return count_of(costs(e, candidate, Phase::search));
}

// Half of all the runs. With under three a side, the interval is too wide to show most gains.
int kept_for_confirmation(const Experiment &e, int runs_left) {
    int total = runs_left;
    for (int candidate = 0; candidate < count_of(e.orders); candidate++)
        total += search_runs(e, candidate);
    return 2 * std::min(e.repeats, std::max(3, total / 4));
}

// The search's next run when it cannot be completed, in place of `planned`; nothing if it must end.
std::optional<Task> next_in_short_search(const Experiment &e, const Task &planned, int runs_left) {
    // Every order gets its first run while a verdict stays possible.
    if (planned.round == 0)
        return runs_left > 4 ? std::optional(planned) : std::nullopt;
    std::vector<int> challengers = contenders_by_round(e).back();
    challengers.erase(challengers.begin());
    if (challengers.size() == 1) // there is nothing to choose
        return runs_left > 2 * e.repeats ? std::optional(planned) : std::nullopt;
    const int spare = runs_left - kept_for_confirmation(e, runs_left);
    if (spare <= 0)
        return std::nullopt;
    if (spare > 2 * count_of(challengers))
        return planned;
    // The runs go where they can change the choice: to the leaders, and to fewer as they run out.
    const auto mean = [&](int c) { return geometric_mean(costs(e, c, Phase::search)); };
    std::stable_sort(challengers.begin(), challengers.end(),
                     [&](int a, int b) { return mean(a) < mean(b); });
    challengers.resize(std::max(2, (spare + 1) / 2));
    const int least_run =
        *std::min_element(challengers.begin(), challengers.end(),
                          [&](int a, int b) { return search_runs(e, a) < search_runs(e, b); });
    const int round = search_runs(e, least_run);
    if (round >= e.repeats)
        return std::nullopt;
    return Task{.phase = Phase::search, .round = round, .candidate = least_run};
}

std::optional<Task> next_measurement(const Experiment &e, std::optional<int> runs_left = {}) {
    int challenger = confirming(e);
    if (challenger == 0) {
        challenger = best_challenger(e);
        const auto planned = next_in_search(e);
        if (challenger == 0)
            return planned;
        const bool is_short = planned && runs_left && *runs_left < e.runs_to_come();
        if (const auto task = is_short ? next_in_short_search(e, *planned, *runs_left) : planned)
            return task;
        if (!worth_confirming(e, challenger))
            return planned;
    }
    const int ours = count_of(costs(e, challenger, Phase::confirm));
    const int theirs = count_of(costs(e, 0, Phase::confirm));
    const int round = std::min(ours, theirs);
    if (round >= e.repeats)
        return std::nullopt;
    const bool challenger_next = ours == theirs ? round % 2 == 0 : ours < theirs;
    return Task{
        .phase = Phase::confirm, .round = round, .candidate = challenger_next ? challenger : 0};
}

} // namespace

std::optional<Task> Experiment::next(std::optional<int> runs_left) const {
    const auto task = next_measurement(*this, runs_left);
    if (!task && !runs.empty() && !runs.back().failure.empty())
        return Task{.phase = Phase::control, .round = 0, .candidate = 0};
    return task;
}

int Experiment::forget_unproven_failures() {
    std::vector<Run> kept;
    int forgotten = 0;
    for (auto run = runs.begin(); run != runs.end(); ++run) {
        const auto success =
            std::find_if(run, runs.end(), [](const Run &later) { return later.failure.empty(); });
        // A warm-up starts another sitting, perhaps in another allocation, and so proves nothing.
        if (success != run && (success == runs.end() || success->task.phase == Phase::warm_up))
            forgotten++;
        else if (forgotten == 0 || run->task.phase != Phase::confirm)
            kept.push_back(*run);
    }
    runs = std::move(kept);
    return forgotten;
}

int Experiment::runs_to_come() const {
    const int challenger = confirming(*this);
    int count = 2 * repeats - count_of(costs(*this, 0, Phase::confirm));
    if (challenger != 0)
        return count - count_of(costs(*this, challenger, Phase::confirm));
    const auto contenders = contenders_by_round(*this).back();
    for (const int candidate : contenders)
        count += contenders.size() == 1 ? 0 : repeats - count_of(values(candidate));
    return count;
}

Conclusion Experiment::conclusion() const {
    Conclusion result;
    result.fresh = confirming(*this) != 0;
    result.best = result.fresh ? confirming(*this) : best_challenger(*this);
    if (result.best == 0)
        return result;
    if (!result.fresh) {
        result.speedup = speedup(result.best);
        if (!next_measurement(*this))
            result.outcome = Outcome::no_difference;
        return result;
    }
    // The search favours whoever was lucky, so the figure comes from the fresh runs alone. A claim
    // also needs all runs together to be beyond doubt, which keeps false ones under 1 in 100.
    result.speedup = ratio_of(costs(*this, 0, Phase::confirm),
                              costs(*this, result.best, Phase::confirm), shown_confidence);
    const auto pooled =
        ratio_of(all_costs(*this, 0), all_costs(*this, result.best), strict_confidence);
    if (!result.speedup || !pooled)
        return result;
    if (result.speedup->above_one() && pooled->above_one() && result.speedup->value > least_effect)
        result.outcome = Outcome::faster;
    else if (result.speedup->below_one() && pooled->below_one() &&
             result.speedup->value < 1 / least_effect)
        result.outcome = Outcome::slower;
    else if (!next_measurement(*this))
        result.outcome = Outcome::no_difference;
    return result;
}

Sample Experiment::values(int candidate) const {
    Sample sample = costs(*this, candidate, Phase::search);
    for (double &cost : sample)
        cost = higher_is_better ? 1 / cost : cost;
    return sample;
}

std::optional<Ratio> Experiment::speedup(int candidate) const {
    return ratio_of(costs(*this, 0, Phase::search), costs(*this, candidate, Phase::search),
                    shown_confidence);
}

std::string Experiment::failure(int candidate) const {
    for (const auto &run : runs)
        if (run.task.candidate == candidate && !run.failure.empty())
            return run.failure;
    return "";
}

std::vector<int> Experiment::dropped() const {
    const auto contenders = contenders_by_round(*this).back();
    std::vector<int> candidates;
    for (int candidate = 0; candidate < count_of(orders); candidate++)
        if (failure(candidate).empty() && !contains(contenders, candidate))
            candidates.push_back(candidate);
    return candidates;
}

} // namespace radixrank
