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

Sample all_costs(const Experiment &e, int candidate) {
    Sample sample = costs(e, candidate, Phase::search);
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

} // namespace

std::optional<Task> Experiment::next(std::optional<int> runs_left) const {
    int challenger = confirming(*this);
    if (challenger == 0) {
        challenger = best_challenger(*this);
        const auto task = next_in_search(*this);
        // Even when time is short, every order gets its first run while a verdict stays possible.
        const int reserve = task && task->round == 0 ? 4 : 2 * repeats;
        if (task && (challenger == 0 || runs_left.value_or(INT_MAX) > reserve))
            return task;
        if (challenger == 0 || !worth_confirming(*this, challenger))
            return task;
    }
    const int ours = count_of(costs(*this, challenger, Phase::confirm));
    const int theirs = count_of(costs(*this, 0, Phase::confirm));
    const int round = std::min(ours, theirs);
    if (round >= repeats)
        return std::nullopt;
    const bool challenger_next = ours == theirs ? round % 2 == 0 : ours < theirs;
    return Task{
        .phase = Phase::confirm, .round = round, .candidate = challenger_next ? challenger : 0};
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
        if (!next())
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
    else if (!next())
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
