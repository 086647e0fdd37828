#include "tool/reports/totals_report.hpp"

#include "tool/reports/steps_report.hpp"
#include "unit/learn/learning_job.hpp"

namespace radixrank {
namespace {

// An hour on 100 cores, of which the busiest rank spends a fifth in MPI, and the mean one half.
JobStep watched_step(int number) {
    return {.name = std::to_string(1700000000 + number) + "000000000x1",
            .program = "app",
            .cores = 100,
            .seconds = 3600,
            .recorded_seconds = 3600,
            .mpi_seconds = 1800,
            .least_mpi_seconds = 720,
            .computing_seconds = 1440,
            .move = Move::none,
            .limited_by = MoveLimit::By::site,
            .is_map_held = true};
}

double sum_of_parts(const CoreHours &hours) {
    return hours.computing + hours.waiting + hours.transfer + hours.bad_binding +
           hours.not_measured;
}

TEST(Totals, TimeWithoutACoreIsLostToBindingOnlyIfThatIsBad) {
    JobStep step = watched_step(0);
    EXPECT_NEAR(core_hours_of(step).waiting, 40, 1e-9);
    EXPECT_NEAR(core_hours_of(step).transfer, 20, 1e-9);
    step.faults = {4, 0, 0};
    EXPECT_NEAR(core_hours_of(step).waiting, 30, 1e-9);
    EXPECT_NEAR(core_hours_of(step).bad_binding, 10, 1e-9);
}

TEST(Totals, ThePartsMakeUpTheHoursUsedWhateverAStepClaims) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; trial++) {
        WatchedJob job(0, "");
        job.prospect = {.share_of_transfer = static_cast<double>(random() % 11) / 10};
        for (int number = 0; number < 3; number++) {
            JobStep step = watched_step(number);
            for (double *time : {&step.seconds, &step.recorded_seconds, &step.mpi_seconds,
                                 &step.least_mpi_seconds, &step.computing_seconds})
                *time = static_cast<double>(random() % 5);
            step.faults[1] = static_cast<int>(random() % 2);
            step.measurements = {
                {.treatment = Treatment::pinned, .gain = {.share = 0.9, .low = 0.1}}};
            job.add(step, true);
        }
        const CoreHours hours = job.hours();
        ASSERT_NEAR(sum_of_parts(hours), hours.used, 1e-9);
        ASSERT_GE(std::min({hours.computing, hours.waiting, hours.transfer, hours.bad_binding}),
                  -1e-12);
    }
}

TEST(Totals, WhatIsToBeHadComesWithTheRuleThatAllowsIt) {
    Usage usage;
    for (const char *tie : {"", "rank 1 shares memory", ""}) {
        JobStep step = watched_step(0);
        step.tie = tie;
        usage.jobs.emplace_back(0, "").add(step, true);
    }
    EXPECT_NEAR(UsageTotals::of(usage, GroupBy::program).all.hours_without_advice, 60, 1e-9);
    for (WatchedJob &job : usage.jobs)
        job.prospect = {.saving = {.expected = 0.05, .low = 0, .high = 0.1}};
    const GroupTotal all = UsageTotals::of(usage, GroupBy::program).all;
    ASSERT_EQ(all.opportunities.size(), 2U);
    EXPECT_EQ(rule_for(all.opportunities[0]), R"({ match = "app"; move = "safe"; })");
    EXPECT_EQ(rule_for(all.opportunities[1]), R"({ match = "app"; move = "ranks"; })");
    EXPECT_NEAR(all.opportunities[0].expected, 10, 1e-9);
    EXPECT_NEAR(all.to_be_had_high(), 30, 1e-9);
    EXPECT_EQ(all.hours_without_advice, 0);
}

TEST(Totals, AJobThatIsNowPlacedHasNothingMoreToBeHad) {
    WatchedJob job(0, "");
    JobStep placed = watched_step(1);
    placed.is_map_held = false;
    placed.predicted = {{.expected = 0.1, .low = 0.1, .high = 0.1}};
    job.add(placed, true);
    job.add(watched_step(0), true);
    EXPECT_TRUE(job.opportunities().empty());
}

TEST(Totals, SavedHoursAreThoseOfTheJobsOwnExperiment) {
    for (const double factor : {0.8, 1.0, 3.0}) {
        const Scratch scratch;
        LearningJob job(scratch.path("f"));
        job.map_factor = factor;
        job.run(8);
        const GroupTotal all =
            UsageTotals::of(Usage::of({.folders = {job.folder}}), GroupBy::user).all;
        EXPECT_EQ(all.runs, 8);
        EXPECT_NEAR(all.hours.saved, job.outlook().core_hours_saved, 1e-4) << factor;
        EXPECT_EQ(all.hours.saved > 0, factor < 1);
        EXPECT_EQ(all.hours.saved < 0, factor > 1);
    }
}

TEST(Totals, AStepsVerdictNamesItsLargestLoss) {
    const auto verdict = [](double computing, double most_computing, double least_mpi) {
        JobStep step = watched_step(0);
        step.computing_seconds = computing;
        step.mpi_seconds = 3600 - computing;
        step.most_computing_seconds = most_computing;
        step.least_mpi_seconds = least_mpi;
        step.busiest_rank = 7;
        Usage usage;
        usage.jobs.emplace_back(0, "").add(step, true);
        usage.steps.push_back({.step = step, .job = 0});
        return steps_csv(usage);
    };
    for (const char *part : {"50% computing, 40% waiting for other ranks, and 10% transfer",
                             "Uneven work holds it back: rank 7", "did not reach MPI_Finalize"})
        EXPECT_NE(verdict(1800, 3240, 360).find(part), std::string::npos) << part;
    EXPECT_NE(verdict(1800, 1900, 1700).find("Transfer holds it back"), std::string::npos);
    EXPECT_NE(verdict(1800, 1900, 100).find("Waiting holds it back"), std::string::npos);
    EXPECT_NE(verdict(3400, 3500, 100).find("Little time is lost"), std::string::npos);
}

TEST(Totals, HoursHaveThreeDigitsOrAreGrouped) {
    EXPECT_EQ(hours_text(0.012345), "0.0123");
    EXPECT_EQ(hours_text(123.4), "123");
    EXPECT_EQ(hours_text(-123456.7), "-123,457");
    EXPECT_EQ(hours_text(1234567), "1,234,567");
}

} // namespace
} // namespace radixrank
