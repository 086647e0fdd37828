#include "core/base/json.hpp"
#include "tool/compare/experiment.hpp"
#include "tool/compare/output_file.hpp"
#include "tool/compare/output_match.hpp"
#include "tool/compare/results.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// Runs an experiment on orders whose true times are `times`, with log-normal noise.
Experiment simulated(const Sample &times, double noise, int seed, std::optional<int> budget = {}) {
    std::mt19937 random(seed);
    std::lognormal_distribution<double> scatter(0, noise);
    Experiment e;
    for (std::size_t i = 0; i < times.size(); i++)
        e.orders.push_back("random:" + std::to_string(i));
    const auto left = [&] { return budget ? std::optional(*budget - count_of(e.runs)) : budget; };
    while (const auto task = left() == 0 ? std::nullopt : e.next(left()))
        e.runs.push_back({*task, 1, times[task->candidate] * scatter(random), "", "", ""});
    return e;
}

TEST(Statistics, QuantilesAreInterpolated) { EXPECT_NEAR(quantile({4, 1, 2, 3}, 0.1), 1.3, 1e-12); }

TEST(Statistics, TheIntervalHoldsTheTruthNineteenTimesInTwenty) {
    std::mt19937 random(6);
    std::lognormal_distribution<double> scatter(0, 0.1);
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        Sample a;
        Sample b;
        for (int i = 0; i < 5; i++) {
            a.push_back(2 * scatter(random));
            b.push_back(scatter(random));
        }
        const Ratio ratio = ratio_of(a, b, 0.95).value_or(Ratio());
        held += ratio.low <= 2 && 2 <= ratio.high ? 1 : 0;
    }
    EXPECT_NEAR(held / 2000.0, 0.955, 0.015);
}

TEST(Experiment, EqualOrdersAreRarelyToldApartHoweverManyThereAre) {
    for (const auto &[orders, trials] : {std::pair{2, 400}, {12, 50}}) {
        int wrong = 0;
        for (int seed = 0; seed < trials; seed++)
            wrong += simulated(Sample(orders, 1), 0.1, seed).conclusion().outcome !=
                             Outcome::no_difference
                         ? 1
                         : 0;
        EXPECT_LE(wrong, trials / 50) << orders;
    }
}

TEST(Experiment, TheWinnerIsFoundAndLosersAreDropped) {
    for (int seed = 0; seed < 20; seed++) {
        const Experiment e = simulated({1, 2, 0.8, 1.05}, 0.03, seed);
        const Conclusion conclusion = e.conclusion();
        ASSERT_EQ(conclusion.outcome, Outcome::faster);
        ASSERT_EQ(conclusion.best, 2);
        ASSERT_TRUE(conclusion.fresh);
        ASSERT_NEAR(conclusion.speedup.value_or(Ratio()).value, 1.25, 0.1);
        ASSERT_EQ(e.values(1).size(), 2U);
        ASSERT_EQ(e.values(0).size(), 5U);
    }
}

TEST(Experiment, ABaselineThatWinsIsKept) {
    EXPECT_EQ(simulated({1, 2, 1.5}, 0.02, 1).conclusion().outcome, Outcome::slower);
}

TEST(Experiment, AHigherRateWins) {
    Experiment e{{"none", "a", "b"}, 2, true, {}};
    while (const auto task = e.next())
        e.runs.push_back({*task, 1, task->candidate == 1 ? 20.0 : 10.0, "", "", ""});
    EXPECT_EQ(e.conclusion().best, 1);
    EXPECT_EQ(e.conclusion().outcome, Outcome::faster);
}

TEST(Experiment, AShortBudgetStillEndsWithFreshRuns) {
    const Experiment e = simulated({1, 1, 0.7, 1, 1, 1}, 0.02, 1, 16);
    EXPECT_EQ(e.conclusion().outcome, Outcome::faster);
    EXPECT_EQ(e.conclusion().best, 2);
}

// As the first release split a budget: after the first round, it kept a whole confirmation.
std::optional<Task> next_with_whole_confirmation(const Experiment &e, int runs_left) {
    const auto task = e.next();
    return !task || runs_left > (task->round == 0 ? 4 : 2 * e.repeats) ? task : e.next(0);
}

struct SimulatedCounts {
    int gains = 0;
    int last_chosen = 0;
};

template <class Next>
SimulatedCounts in_twelve_runs(const Sample &times, int seeds, Next next) {
    SimulatedCounts counts;
    for (int seed = 0; seed < seeds; seed++) {
        std::mt19937 random(seed);
        std::lognormal_distribution<double> scatter(0, 0.05);
        Experiment e{.orders = Words(times.size()), .runs = {}};
        for (int left = 12; left > 0; left--)
            if (const auto task = next(e, left))
                e.runs.push_back(
                    {.task = *task, .value = times[task->candidate] * scatter(random)});
        const Conclusion conclusion = e.conclusion();
        counts.gains += conclusion.outcome == Outcome::faster ? 1 : 0;
        counts.last_chosen += conclusion.best == count_of(times) - 1 ? 1 : 0;
    }
    return counts;
}

TEST(Experiment, ATightBudgetChoosesBetterAndClaimsNoMoreFalseGains) {
    const auto next = [](const Experiment &e, int left) { return e.next(left); };
    const Sample equal(4, 1);
    const int false_gains = in_twelve_runs(equal, 3000, next).gains;
    EXPECT_LE(false_gains, in_twelve_runs(equal, 3000, next_with_whole_confirmation).gains);
    EXPECT_LE(false_gains, 15);

    const Sample times = {1, 0.9, 0.85, 0.8};
    const SimulatedCounts counts = in_twelve_runs(times, 1000, next);
    EXPECT_GE(counts.last_chosen,
              in_twelve_runs(times, 1000, next_with_whole_confirmation).last_chosen + 40);
    EXPECT_GE(counts.gains, 750);
}

TEST(Experiment, ATightBudgetsSpareRunsGoToTheLeaders) {
    const Experiment e = simulated({1, 0.8, 0.95, 0.82}, 0.001, 1, 12);
    for (const auto &[candidate, runs] : {std::pair{0, 1}, {1, 2}, {2, 1}, {3, 2}})
        EXPECT_EQ(count_of(e.values(candidate)), runs);
    EXPECT_EQ(e.conclusion().outcome, Outcome::faster);
}

// The baseline and two orders, of which the second is the faster, after a warm-up and `script`:
// for each run '.' if it succeeds and 'x' if it fails, or 'w' for another warm-up.
Experiment scripted(const std::string &script) {
    Experiment e{.orders = {"none", "a", "b"}, .repeats = 2, .runs = {}};
    for (const char step : "w" + script) {
        const Task task = step == 'w' ? Task() : e.next().value_or(Task());
        e.runs.push_back({.task = task,
                          .value = 3.0 - task.candidate,
                          .failure = step == 'x' ? "exit status 1" : ""});
    }
    return e;
}

TEST(Experiment, ALastFailureIsCheckedAgainstTheBaseline) {
    Experiment e{.orders = {"none", "a"},
                 .runs = {{.task = {Phase::search, 0, 1}, .failure = "x"}}};
    const Task control = e.next().value_or(Task());
    ASSERT_EQ(control.phase, Phase::control);
    EXPECT_EQ(control.candidate, 0);
    e.runs.push_back({.task = control, .value = 1});
    EXPECT_FALSE(e.next());
    EXPECT_EQ(e.forget_unproven_failures(), 0);
    EXPECT_EQ(e.failure(1), "x");
    EXPECT_TRUE(e.values(0).empty());
}

TEST(Experiment, FailuresThatEndedASittingAreTriedAgain) {
    // In the second, the next sitting went on to confirm the slower order.
    for (const char *script : {"......x", "......xw...."}) {
        Experiment e = scripted(script);
        ASSERT_NE(e.failure(2), "");
        EXPECT_EQ(e.forget_unproven_failures(), 1);
        while (const auto task = e.next())
            e.runs.push_back({.task = *task, .value = 3.0 - task->candidate});
        EXPECT_EQ(e.conclusion().best, 2);
        EXPECT_EQ(e.conclusion().outcome, Outcome::faster);
    }
    EXPECT_EQ(scripted("......x.").forget_unproven_failures(), 0);
}

TEST(Results, ThoseOfTheFirstReleaseOpenWhole) {
    const std::string folder = SOURCE_FOLDER "/test/released/24e80d6/comparison/";
    Results results = Results::read(folder + "results.json");
    results.experiment.repeats = 2;
    const Json released = Json::parse(read_text_file(folder + "results.json", mebibyte));
    const Json now = Json::parse(results.json());
    for (const auto &change : Json::diff(released, now)) {
        const Json::json_pointer path(change.at("path").get<std::string>());
        if (change.at("op") == "replace" && released.at(path).is_number_float())
            EXPECT_NEAR(now.at(path).get<double>(), released.at(path).get<double>(), 1e-9);
        else
            EXPECT_EQ(change.at("op"), "add") << change.dump();
    }
}

TEST(Results, AFileGivesBackItsRunsAndKeepsTextAsText) {
    const Scratch scratch;
    const Configuration tried{.order = "random:1",
                              .name = "<i>",
                              .settings = {{"RADIXRANK_COMMUNICATORS", "a b"}},
                              .levels = "<b>"};
    Results results{.command = {"a b"},
                    .setup = {{"metric", "\""}},
                    .hierarchy = "2,2",
                    .configurations = {Configuration::of("random:0"), tried},
                    .experiment = simulated({1, 0.5}, 0.1, 1)};
    results.experiment.runs.back().check = "=SUM(A1,\"x\")";
    const std::string path = scratch.file("results.json", results.json());
    EXPECT_EQ(Results::read(path).json(), results.json());
    EXPECT_NE(results.csv().find(R"csv(,"'=SUM(A1,""x"")",)csv"), std::string::npos);
    EXPECT_NE(results.chart().find("&lt;i&gt; (&lt;b&gt;)"), std::string::npos);
    EXPECT_NE(results.csv().find("RADIXRANK_COMMUNICATORS='a b'"), std::string::npos);
    EXPECT_REFUSED(Results::read(scratch.file(
                       "edited.json", replaced(results.json(), "RADIXRANK_COMMUNICATORS", "PATH"))),
                   "not a setting");
    EXPECT_REFUSED(Results::read(scratch.file("other.json", "{}")),
                   "not a radixrank-comparison file");
    EXPECT_REFUSED(Results::read(scratch.file(
                       "later.json", R"({"format": "radixrank-comparison", "version": 2})")),
                   "a later release");
}

TEST(OutputFile, TheUsersOwnIsKeptAndARunsIsRemoved) {
    const Scratch scratch;
    const std::string target = scratch.file("log", "mine");
    scratch.file("log.before-1", "older");
    std::filesystem::create_symlink(target, scratch.path("link"));
    {
        OutputFile file("--metric-file", scratch.path("link"));
        EXPECT_EQ(read_text_file(file.clear(), mebibyte), "mine");
        EXPECT_FALSE(has_appeared(file.path()));
        scratch.file("log", "a run's");
        EXPECT_TRUE(has_appeared(file.path()));
        EXPECT_EQ(file.clear(), "");
        EXPECT_FALSE(has_appeared(file.path()));
    }
    EXPECT_EQ(read_text_file(scratch.path("link"), mebibyte), "mine");
    EXPECT_EQ(read_text_file(scratch.path("log.before-1"), mebibyte), "older");
    EXPECT_REFUSED(OutputFile("--check-file", scratch.path("")).clear(), "not a plain file");
}

TEST(OutputMatch, TheLastMatchCounts) {
    const Scratch scratch;
    const auto log =
        scratch.file("log", "t = 1\r\n" + std::string(1000000, 'x') + "\nt = 2.5D+01\r\n");
    EXPECT_EQ(OutputMatch("= (.*)$").last_in(log), "2.5D+01");
    EXPECT_TRUE(same_result("2.5D+01", "25.00000001", 1e-9));
    EXPECT_FALSE(same_result("25", "25.1", 1e-9));
    EXPECT_FALSE(same_result("PASSED", "FAILED", 1));
}

} // namespace
} // namespace radixrank
