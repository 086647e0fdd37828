#include "core/learn/verdict.hpp"
#include "unit/helpers.hpp"

#include <cmath>

namespace radixrank {
namespace {

Signature signature_of(const Traffic &traffic) {
    Recording recording;
    recording.traffic = traffic;
    return Signature::of(recording);
}

// A job that runs again and again, each time as the verdict says.
struct RepeatedJob {
    Verdict verdict() const { return Verdict::on(learnt, runs, move); }

    JobState run(double seconds_in_order, double seconds_placed, double work = 1e9) {
        const JobState state = runs.empty() ? JobState::learning : verdict().state;
        const bool is_placed = state == JobState::placed;
        runs.push_back({.state = state,
                        .map = is_placed ? fingerprint_text(learnt.map) : "",
                        .seconds = is_placed ? seconds_placed : seconds_in_order,
                        .work = work,
                        .ties = Words(),
                        .ending = {.has_finalized = true, .has_exited = true}});
        return state;
    }

    Move move = Move::safe;
    LearntMap learnt = {.shape = "",
                        .map = Map({0, 2, 1, 3}),
                        .label = "",
                        .saving = {0.15, 0.15, 0.15},
                        .seconds = 100};
    std::vector<PastRun> runs;
};

TEST(Verdict, ASlowerJobIsBackByItsFifthRunAndStaysThere) {
    std::mt19937 random(1);
    std::lognormal_distribution<double> noise(0, 0.02);
    int back = 0;
    for (int trial = 0; trial < 500; trial++) {
        RepeatedJob job;
        bool is_back = true;
        for (int number = 1; number <= 15; number++) {
            const JobState state = job.run(100 * noise(random), 150 * noise(random));
            is_back = is_back && (number < 5 || state == JobState::slower);
        }
        back += is_back ? 1 : 0;
    }
    EXPECT_GE(back, 495);
    RecordProperty("back", back);
}

TEST(Verdict, AMuchSlowerJobIsBackByItsFifthRunThoughItsTimesVary) {
    RepeatedJob job;
    for (const double seconds_placed : {0, 150, 175, 160})
        EXPECT_NE(job.run(100, seconds_placed), JobState::slower);
    EXPECT_EQ(job.run(100, 160), JobState::slower);
}

TEST(Verdict, ANoisyJobKeepsItsMapThroughTwentyRunsIn19Of20Trials) {
    std::mt19937 random(2);
    for (const double spread : {0.01, 0.05, 0.3}) {
        std::lognormal_distribution<double> noise(std::log(100), spread);
        int kept = 0;
        for (int trial = 0; trial < 1000; trial++) {
            RepeatedJob job;
            bool has_kept = true;
            for (int number = 1; number <= 20; number++)
                has_kept = job.run(noise(random), noise(random)) != JobState::slower && has_kept;
            kept += has_kept ? 1 : 0;
        }
        EXPECT_GE(kept, 950) << spread;
        RecordProperty("kept_at_" + std::to_string(spread), kept);
    }
}

TEST(Verdict, ALongerRunIsNotASlowerOne) {
    RepeatedJob job;
    job.run(100, 100);
    for (int number = 2; number <= 10; number++)
        EXPECT_EQ(job.run(500, 500, 2e9), JobState::placed);
    EXPECT_FALSE(job.verdict().measured_gain);
}

TEST(Verdict, AGainUnderAHundredthOfTheRunIsNotWorthAMap) {
    RepeatedJob job;
    job.learnt.saving = {.expected = 0.005, .low = 0.002, .high = 0.0095};
    job.run(100, 100);
    EXPECT_EQ(job.verdict().state, JobState::no_gain);
    job.learnt.is_needed = true;
    EXPECT_EQ(job.verdict().state, JobState::placed);
}

TEST(Verdict, AJobWhoseTrafficChangesWithEveryRunWaitsUntilItSettles) {
    RepeatedJob job;
    const Signature rows = signature_of(grid_traffic(4, 16));
    const Signature columns = job.learnt.signature = signature_of(grid_traffic(16, 4));
    const auto run_with = [&](const Signature &signature) {
        job.runs.push_back({.seconds = 100, .signature = signature, .ties = Words()});
    };
    for (const Signature &signature : {columns, rows, columns})
        run_with(signature);
    EXPECT_EQ(job.verdict().state, JobState::changing);
    run_with(columns);
    EXPECT_EQ(job.verdict().state, JobState::placed);
}

TEST(Verdict, ATieInAnyRunHoldsTheRanksUnlessTheUserAllowsMore) {
    RepeatedJob job;
    for (int number = 1; number <= 3; number++)
        job.run(100, 100);
    EXPECT_EQ(Verdict::on(job.learnt, job.runs, Move::safe, {"a wrapper"}).reason, "a wrapper");
    EXPECT_EQ(Verdict::on(job.learnt, job.runs, Move::none).state, JobState::watching);
    job.runs[1].ties = Words{"a checkpoint"};
    EXPECT_EQ(job.verdict().state, JobState::tied);
    EXPECT_EQ(job.verdict().reason, "a checkpoint");
    EXPECT_DOUBLE_EQ(job.verdict().predicted_gain.expected, 0.15);
    job.move = Move::ranks;
    EXPECT_EQ(job.verdict().state, JobState::placed);
}

TEST(Verdict, RunsThatWereNotWatchedForTiesShowNothing) {
    RepeatedJob job;
    job.run(100, 100);
    job.runs[0].ties.reset();
    job.runs.push_back({.ties = Words()}); // killed at once
    EXPECT_EQ(job.run(100, 100), JobState::tied);
    EXPECT_EQ(job.run(100, 100), JobState::placed);
}

TEST(Signature, ChangesWithThePatternAndNotWithTheAmountOrWithNoise) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 100; trial++) {
        const Traffic traffic = random_traffic(20 + trial, 4, random);
        Traffic longer = traffic;
        for (Flow &flow : longer.flows) {
            flow.bytes *= 8 + static_cast<double>(random() % 5);
            flow.messages *= 10;
        }
        Traffic mixed = traffic;
        mixed.add(random_traffic(traffic.ranks, 4, random));
        EXPECT_FALSE(signature_of(traffic).differs_from(signature_of(longer)));
        EXPECT_TRUE(signature_of(traffic).differs_from(signature_of(mixed)));
    }
}

} // namespace
} // namespace radixrank
