#include "core/learn/experiment.hpp"

#include "core/base/student.hpp"
#include "core/base/text.hpp"

#include <cmath>

namespace radixrank {
namespace {

// Each candidate gets so many runs, since one may be an outlier.
constexpr int first_tries = 2;

// Of one run's time. The guess counts as one observation, and fades as others come.
constexpr double least_noise = 0.01;
constexpr double guessed_noise = 0.05;

// Jumps from run to run miss slow drifts, so they count as no more than so many comparisons.
constexpr double most_weight_of_jumps = 6;

// On each side of a change of candidate, so many runs are near enough to be compared.
constexpr int reach = 3;

// Each look at an interval is another chance to be misled, so one look is stricter than 95%.
constexpr double confidence_of_a_look = 0.997;

// A smaller difference is not worth the runs that would find it.
constexpr double least_difference = 0.01;

// The run in which a candidate that has lost is first tried again. If it loses more than
// `cheap_loss` of a run every time, that comes later in proportion.
constexpr int first_retry = 8;
constexpr double cheap_loss = 0.12;

double median_of(Sample values) {
    std::sort(values.begin(), values.end());
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

// The logarithms of the costs of runs in a row that had one candidate.
struct Streak {
    int candidate;
    Sample costs;
};

std::vector<Streak> streaks_of(const Trials &trials, int one, int other) {
    std::vector<Streak> streaks;
    for (const Trial &trial : trials) {
        if (!trial.cost || (trial.candidate != one && trial.candidate != other))
            continue;
        if (streaks.empty() || streaks.back().candidate != trial.candidate)
            streaks.push_back({.candidate = trial.candidate, .costs = {}});
        streaks.back().costs.push_back(std::log(*trial.cost));
    }
    return streaks;
}

// The runs on both sides of one change of candidate. A lasting step in the machine's speed spoils
// only the comparison that it falls in.
struct Comparison {
    double difference;
    double weight; // the inverse of its variance, if that of a run is 1
};

// No run is in two. A streak is shared between the changes at its two ends.
std::vector<Comparison> comparisons_in(const std::vector<Streak> &streaks, int candidate) {
    std::vector<Comparison> comparisons;
    int used = 0; // of the earlier streak's runs
    for (int later = 1; later < count_of(streaks); later++) {
        const Sample &before = streaks[later - 1].costs;
        const Sample &after = streaks[later].costs;
        const int left = std::min(count_of(before) - std::exchange(used, 0), reach);
        if (left == 0)
            continue;
        const bool is_last = later + 1 == count_of(streaks);
        used = std::min(is_last ? count_of(after) : (count_of(after) + 1) / 2, reach);
        const double rise = median_of({after.begin(), after.begin() + used}) -
                            median_of({before.end() - left, before.end()});
        comparisons.push_back({.difference = streaks[later].candidate == candidate ? rise : -rise,
                               .weight = 1.0 * left * used / (left + used)});
    }
    return comparisons;
}

// Which of the jumps from run to run tells the noise. The median is the better guide where there
// are outliers. A claim goes by a larger one, in case the machine jumps between a few speeds.
struct TypicalJump {
    double share_below;
    double size_at_unit_noise;
};
constexpr TypicalJump for_choosing = {.share_below = 0.5, .size_at_unit_noise = 0.954};
constexpr TypicalJump for_claiming = {.share_below = 0.75, .size_at_unit_noise = 1.627};

// What is known of one run's noise besides the comparisons: a sum of squares, and their number.
struct KnownNoise {
    static KnownNoise within(const std::vector<Streak> &streaks, const TypicalJump &typical) {
        Sample jumps;
        for (const Streak &streak : streaks)
            for (std::size_t run = 1; run < streak.costs.size(); run++)
                jumps.push_back(std::abs(streak.costs[run] - streak.costs[run - 1]));
        std::sort(jumps.begin(), jumps.end());
        const double seen = jumps.empty()
                                ? 0
                                : jumps[static_cast<int>(typical.share_below * count_of(jumps))] /
                                      typical.size_at_unit_noise;
        const double weight_of_seen = std::min(count_of(jumps) / 2.0, most_weight_of_jumps);
        const double weight_of_guess = 1.0 / (1 + count_of(jumps));
        return {.squares =
                    weight_of_seen * seen * seen + weight_of_guess * guessed_noise * guessed_noise,
                .count = weight_of_seen + weight_of_guess};
    }

    double size() const { return std::max(std::sqrt(squares / count), least_noise); }

    double squares;
    double count;
};

// An outlier then counts as if it were only somewhat off.
void rein_in_outliers(std::vector<Comparison> &comparisons, double noise) {
    Sample differences;
    for (const Comparison &comparison : comparisons)
        differences.push_back(comparison.difference);
    const double middle = median_of(differences);
    for (double &difference : differences)
        difference = std::abs(difference - middle);
    const double usual_miss = median_of(differences);
    for (Comparison &comparison : comparisons) {
        const double most = std::max(2.5 * noise / std::sqrt(comparison.weight), 3 * usual_miss);
        comparison.difference = std::clamp(comparison.difference, middle - most, middle + most);
    }
}

// The logarithm of one candidate's time over another's.
struct Contrast {
    static std::optional<Contrast> of(int candidate, int other, const Trials &trials,
                                      const TypicalJump &typical = for_choosing);

    double value;
    double error; // the standard one
    int freedom;  // of that
    int comparisons;
    double least; // in any of those
};

std::optional<Contrast> Contrast::of(int candidate, int other, const Trials &trials,
                                     const TypicalJump &typical) {
    const auto streaks = streaks_of(trials, candidate, other);
    auto comparisons = comparisons_in(streaks, candidate);
    if (comparisons.empty())
        return std::nullopt;
    const KnownNoise noise = KnownNoise::within(streaks, typical);
    double least = HUGE_VAL;
    for (const Comparison &comparison : comparisons)
        least = std::min(least, comparison.difference);
    rein_in_outliers(comparisons, noise.size());
    double weight = 0;
    double sum = 0;
    for (const Comparison &comparison : comparisons) {
        weight += comparison.weight;
        sum += comparison.weight * comparison.difference;
    }
    double squares = noise.squares;
    for (const Comparison &comparison : comparisons)
        squares += comparison.weight * std::pow(comparison.difference - sum / weight, 2);
    const double freedom = noise.count + count_of(comparisons) - 1;
    return Contrast{.value = sum / weight,
                    .error =
                        std::max(std::sqrt(squares / freedom), least_noise) / std::sqrt(weight),
                    .freedom = static_cast<int>(freedom),
                    .comparisons = count_of(comparisons),
                    .least = least};
}

struct Tally {
    static Tally of(int candidate, const Trials &trials) {
        Tally tally;
        for (const Trial &trial : trials)
            if (trial.candidate == candidate) {
                (trial.is_running ? tally.running : tally.ended)++;
                tally.last_number = trial.number;
            }
        return tally;
    }

    int runs() const { return ended + running; }

    int ended = 0;
    int running = 0;
    int last_number = 0;
};

// Of the run before the first try, from which the experiment's runs count.
int number_of_first_control(const Trials &trials) {
    const auto first = std::find_if(trials.begin(), trials.end(),
                                    [](const Trial &trial) { return trial.candidate != control; });
    return first == trials.end() ? 0 : first->number - 1;
}

// The gaps between a candidate's runs double.
bool has_waited(const Tally &own, double dearness, const Trials &trials) {
    const int before_first = number_of_first_control(trials) - 1;
    return trials.back().number + 1 - before_first >=
           std::max(first_retry * dearness, 2.0 * (own.last_number - before_first));
}

bool is_due(int candidate, int best, const Trials &trials) {
    const Tally own = Tally::of(candidate, trials);
    const Tally of_best = Tally::of(best, trials);
    if (candidate != control && own.runs() < first_tries)
        return true;
    const auto loss = Contrast::of(candidate, best, trials);
    if (own.running > 0)
        return false;
    if (!loss)
        return has_waited(own, 1, trials);
    if (candidate == control && loss->comparisons < first_tries &&
        own.last_number < of_best.last_number)
        return true;
    // The rule of IMED (Honda and Takemura, 2015): the less it is likely to be the best after all,
    // the smaller its share of the runs.
    const double doubt = (std::max(loss->value, 0.0) + least_difference) / loss->error;
    if (doubt * doubt / 2 + std::log(own.runs()) < std::log(of_best.runs()))
        return true;
    // However sure that is, things change. And a gain is worth the control runs that prove it.
    if (candidate == control && !MeasuredGain::of(best, trials).value_or(MeasuredGain()).is_gain())
        return has_waited(own, 1, trials);
    return has_waited(own, std::max(std::expm1(loss->least) / cheap_loss, 1.0), trials);
}

} // namespace

std::optional<MeasuredGain> MeasuredGain::of(int candidate, const Trials &trials) {
    const auto contrast = Contrast::of(candidate, control, trials, for_claiming);
    if (!contrast || contrast->comparisons < first_tries || contrast->freedom < 2)
        return std::nullopt;
    const double margin = student_t(confidence_of_a_look, contrast->freedom) * contrast->error;
    const MeasuredGain gain{.share = -std::expm1(contrast->value),
                            .low = -std::expm1(contrast->value + margin),
                            .high = -std::expm1(contrast->value - margin)};
    const bool says_something = gain.is_gain() || gain.is_loss() || gain.high - gain.low < 1;
    return says_something ? std::optional(gain) : std::nullopt;
}

std::optional<double> time_ratio(int candidate, const Trials &trials) {
    const auto contrast = Contrast::of(candidate, control, trials);
    return contrast ? std::optional(std::exp(contrast->value)) : std::nullopt;
}

Decision Decision::after(const Trials &trials, const std::vector<int> &candidates) {
    int best = control;
    for (const int candidate : candidates)
        if (const auto contrast = Contrast::of(candidate, best, trials);
            contrast && contrast->value < 0)
            best = candidate;
    if (best != control && Tally::of(best, trials).runs() < first_tries)
        return {.best = best, .next = best};
    const bool has_control = std::any_of(trials.begin(), trials.end(), [](const Trial &trial) {
        return trial.candidate == control && (trial.cost || trial.is_running);
    });
    if (!has_control || (best != control && is_due(control, best, trials)))
        return {.best = best, .next = control};
    for (const int candidate : candidates)
        if (candidate != best && is_due(candidate, best, trials))
            return {.best = best, .next = candidate};
    return {.best = best, .next = best};
}

} // namespace radixrank
