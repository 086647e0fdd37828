#include "core/learn/experiment.hpp"

#include "core/base/file.hpp"
#include "core/base/permutation.hpp"
#include "core/base/quantity.hpp"
#include "core/base/random.hpp"
#include "unit/helpers.hpp"

#include <cmath>

namespace radixrank {
namespace {

using Times = std::vector<double>;

// factors[c] multiplies a run's time under candidate c.
Trials replay(const Times &times, int start, int runs, const Times &factors) {
    Ints candidates = sequence(count_of(factors));
    candidates.erase(candidates.begin());
    Trials trials;
    for (int run = 0; run < runs; run++) {
        const int next = Decision::after(trials, candidates).next;
        trials.push_back({next, run + 1, times[(start + run) % times.size()] * factors[next]});
    }
    return trials;
}

int runs_with(int candidate, const Trials &trials) {
    return static_cast<int>(std::count_if(trials.begin(), trials.end(), [&](const Trial &trial) {
        return trial.candidate == candidate;
    }));
}

// Means over 40 runs from each starting point. A claim counts if it is made after any run.
struct Replays {
    Replays(const Times &times, double factor) {
        const double each = 1.0 / count_of(times);
        for (int start = 0; start < count_of(times); start++) {
            Trials trials = replay(times, start, 40, {1, factor});
            runs_with_map += each * runs_with(1, trials);
            proven += MeasuredGain::of(1, trials).value_or(MeasuredGain()).is_gain() ? each : 0;
            bool has_claimed = false;
            bool has_missed = false;
            for (; !trials.empty(); trials.pop_back()) {
                const auto gain = MeasuredGain::of(1, trials);
                has_claimed = has_claimed || (gain && gain->is_gain());
                has_missed =
                    has_missed || (gain && (gain->low > 1 - factor || gain->high < 1 - factor));
            }
            claimed += has_claimed ? each : 0;
            missed += has_missed ? each : 0;
        }
    }

    double runs_with_map = 0;
    double proven = 0; // at the end
    double claimed = 0;
    double missed = 0; // the interval has lacked the truth
};

void expect_targets(const std::string &name, const Times &times, bool is_noisy) {
    const Replays faster(times, 0.9);
    const Replays slower(times, 1.1);
    const Replays much_slower(times, 3);
    const Replays equal(times, 1);
    EXPECT_GE(faster.runs_with_map / 40, is_noisy ? 0.6 : 0.75) << name;
    EXPECT_GE(faster.proven, is_noisy ? 0 : 0.6) << name;
    EXPECT_LE(faster.missed, 0.05) << name;
    EXPECT_LE(slower.runs_with_map, is_noisy ? 14 : 6) << name;
    EXPECT_LE(much_slower.runs_with_map, 2 + 1e-9) << name;
    EXPECT_LE(equal.claimed, 0.05) << name;
    std::printf("%-16s faster: %.0f%% taken, %.0f%% proven; slower: %.1f and %.1f runs; none: "
                "%.1f%% claimed\n",
                name.c_str(), 100 * faster.runs_with_map / 40, 100 * faster.proven,
                slower.runs_with_map, much_slower.runs_with_map, 100 * equal.claimed);
}

// One run in `outliers` takes up to half as long again, and one in `steps` starts a lasting change
// of up to a fifth.
Times invented_times(std::uint64_t seed, double noise, int outliers, int steps) {
    Random random(seed);
    Times times;
    for (double level = 100; times.size() < 400;) {
        if (steps > 0 && random.below(steps) == 0)
            level *= std::exp(0.4 * (random.fraction() - 0.5));
        const double normal = std::sqrt(-2 * std::log(1 - random.fraction())) *
                              std::cos(2 * M_PI * random.fraction());
        const bool is_outlier = outliers > 0 && random.below(outliers) == 0;
        times.push_back(level * std::exp(noise * normal) *
                        (is_outlier ? 1 + random.fraction() / 2 : 1));
    }
    return times;
}

TEST(Experiment, MeetsItsTargetsOnInventedSeries) {
    expect_targets("quiet", invented_times(1, 0.03, 0, 0), false);
    expect_targets("outliers, steps", invented_times(2, 0.01, 15, 40), false);
    expect_targets("noisy", invented_times(3, 0.15, 0, 0), true);
}

TEST(Experiment, MeetsItsTargetsOnTheSeriesOfRealMachines) {
    const std::string text = read_system_file(shared_path("run-times.txt"));
    if (text.empty())
        GTEST_SKIP() << "no recorded series";
    for (const auto line : split(trim(text), "\n")) {
        const auto words = words_of(line);
        Times times;
        for (const auto word : words)
            if (const auto seconds = parse_number(word); seconds && line[0] != '#')
                times.push_back(*seconds);
        if (!times.empty())
            expect_targets(std::string(words[0]), times, words[0] == "frontier-milc");
    }
}

TEST(Experiment, ControlRunsComeEverMoreRarely) {
    Ints controls;
    for (const Trial &trial : replay({100}, 0, 300, {1, 0.9}))
        if (trial.candidate == control)
            controls.push_back(trial.number);
    EXPECT_EQ(controls, Ints({1, 4, 8, 16, 32, 64, 128, 256}));
}

TEST(Experiment, ALargeGainIsProvenThoughTheControlsVaryWildly) {
    Trials trials;
    const Times controls = {50, 5, 20, 10};
    for (int number = 1; number <= 20; number++) {
        const int next = Decision::after(trials, {1}).next;
        trials.push_back(
            {next, number, next == control ? controls.at(runs_with(control, trials)) : 1});
    }
    EXPECT_TRUE(MeasuredGain::of(1, trials).value_or(MeasuredGain()).is_gain());
}

TEST(Experiment, AnyPastLeadsToTheBetterCandidate) {
    Random random(5);
    for (int history = 0; history < 200; history++) {
        const int better = history % 2;
        Trials trials;
        const auto add = [&](int candidate) {
            trials.push_back({candidate, count_of(trials) + 1, candidate == better ? 0.8 : 1});
        };
        for (int streak = random.below(4); streak >= 0; streak--)
            for (int candidate = random.below(2), runs = random.below(60); runs >= 0; runs--)
                add(candidate);
        const int before = runs_with(better, trials);
        for (int run = 0; run < 30; run++)
            add(Decision::after(trials, {1}).next);
        EXPECT_GE(runs_with(better, trials) - before, 24) << history;
        EXPECT_TRUE(better == control || MeasuredGain::of(1, trials)) << history;
    }
}

TEST(Experiment, AStepInTheMachinesSpeedIsNoGainWhereverItFalls) {
    for (int step = 1; step < 40; step++) {
        Times times(40, 100);
        std::fill(times.begin() + step, times.end(), 80);
        for (int runs = 1; runs <= 40; runs++)
            EXPECT_FALSE(MeasuredGain::of(1, replay(times, 0, runs, {1, 1}))
                             .value_or(MeasuredGain())
                             .is_gain())
                << step;
    }
}

TEST(Experiment, NorAreTwoInputsThatTakeTurns) { EXPECT_EQ(Replays({100, 70}, 1).claimed, 0); }

TEST(Experiment, AGoodCandidateOutlivesAnOutlierInAnyRun) {
    for (int outlier = 0; outlier < 20; outlier++) {
        Times times(60, 100);
        times[outlier] = 200;
        const Trials trials = replay(times, 0, 60, {1, 0.9});
        EXPECT_EQ(Decision::after(trials, {1}).best, 1) << outlier;
        EXPECT_GE(runs_with(1, trials), 45) << outlier;
    }
}

TEST(Experiment, FindsTheBestOfSeveralCandidates) {
    const Times times = invented_times(4, 0.02, 0, 0);
    for (int start = 0; start < 100; start += 5)
        EXPECT_GE(runs_with(2, replay(times, start, 60, {1, 0.9, 0.8, 1.2})), 40) << start;
}

TEST(Experiment, ACandidateWhoseRunsGiveNoResultGetsEverFewer) {
    Trials trials;
    for (int number = 1; number <= 40; number++) {
        const int next = Decision::after(trials, {1}).next;
        trials.push_back({next, number, next == control ? std::optional(1.0) : std::nullopt});
    }
    EXPECT_EQ(runs_with(1, trials), 5);
}

// Each wave starts before any of its runs has ended.
Ints runs_with_map_by_wave(double factor) {
    Trials trials;
    Ints counts;
    for (int wave = 0; wave < 4; wave++) {
        const int before = runs_with(1, trials);
        for (int run = 0; run < 15; run++)
            trials.push_back({Decision::after(trials, {1}).next, count_of(trials) + 1, {}, true});
        for (Trial &trial : trials)
            trial = {trial.candidate, trial.number, trial.candidate == control ? 1 : factor};
        counts.push_back(runs_with(1, trials) - before);
    }
    return counts;
}

TEST(Experiment, OfManyRunsAtOnceOnlyTwoTryWhatIsNew) {
    EXPECT_EQ(runs_with_map_by_wave(3), Ints({2, 0, 0, 0}));
    EXPECT_EQ(runs_with_map_by_wave(0.9), Ints({2, 14, 15, 14}));
}

} // namespace
} // namespace radixrank
