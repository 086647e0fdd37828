#include "tool/compare/experiment.hpp"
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

TEST(Statistics, StudentsTMatchesTheTables) {
    EXPECT_NEAR(student_t(0.95, 1), 12.706, 1e-3);
    EXPECT_NEAR(student_t(0.95, 4), 2.776, 1e-3);
    EXPECT_NEAR(student_t(0.99, 7), 3.499, 1e-3);
    EXPECT_NEAR(quantile({4, 1, 2, 3}, 0.1), 1.3, 1e-12);
}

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

TEST(Results, AFileGivesBackItsRunsAndKeepsTextAsText) {
    const Scratch scratch;
    Results results{{"a b"}, {{"metric", "\""}},         "2,2", {"", "<b>"}, true,
                    false,   simulated({1, 0.5}, 0.1, 1)};
    results.experiment.runs.back().check = "=SUM(A1,\"x\")";
    const std::string path = scratch.file("results.json", results.json());
    EXPECT_EQ(Results::read(path).json(), results.json());
    EXPECT_NE(results.csv().find(R"csv(,"'=SUM(A1,""x"")",)csv"), std::string::npos);
    EXPECT_NE(results.chart().find("(&lt;b&gt;)"), std::string::npos);
    EXPECT_REFUSED(Results::read(scratch.file("other.json", "{}")),
                   "not a radixrank-comparison file");
    EXPECT_REFUSED(Results::read(scratch.file(
                       "later.json", R"({"format": "radixrank-comparison", "version": 2})")),
                   "a later release");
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
