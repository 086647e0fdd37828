#include "core/learn/ledger.hpp"

#include "core/learn/user_folder.hpp"
#include "unit/learn/learning_job.hpp"

#include <thread>

#include <fcntl.h>
#include <sys/stat.h>

namespace radixrank {
namespace {

JobStep step_of_age(double days, int number = 0) {
    const auto seconds =
        static_cast<std::int64_t>(static_cast<double>(std::time(nullptr)) - days * 86400);
    return {.name = std::to_string(seconds) + "000000000x" + std::to_string(number),
            .has_ended = true};
}

std::vector<JobStep> steps_in(const std::string &folder, std::string *trouble = nullptr) {
    std::vector<JobStep> steps;
    for (const UsersLedgers &own : UsersLedgers::all_in({folder})) {
        const std::string said =
            own.read([&](const JobStep &step, auto &) { steps.push_back(step); });
        if (trouble)
            *trouble = said;
    }
    return steps;
}

TEST(JobStep, ComesBackFromItsLineWhateverItsTextsHold) {
    JobStep step = step_of_age(1);
    step.program = "a\tb\nc";
    step.seconds = 1.25;
    step.got = Treatment::pinned_with_map;
    step.predicted = {{.expected = 0.1, .low = -0.5, .high = 0.3}};
    step.measurements = {{.arm = 4000000000, .gain = {.share = -2, .low = -3, .high = -1}}};
    const std::string line = step.line();
    JobStep read;
    ASSERT_TRUE(read.read(line.substr(0, line.size() - 1)));
    EXPECT_EQ(read.program, "a\\x09b\\x0ac");
    EXPECT_EQ(read.seconds, 1.25);
    EXPECT_EQ(read.measurements.at(0).gain.low, -3);
    EXPECT_EQ(read.line(), line);
    EXPECT_TRUE(read.read(line.substr(0, line.size() - 1) + "\ta later field"));
    for (std::size_t end = 0; end < line.rfind('\t'); end++)
        EXPECT_FALSE(read.read(line.substr(0, end))) << end;
}

TEST(JobStep, IsFoundByItsJobItsStepOrItsArray) {
    JobStep step;
    step.set_ids({{"SLURM_JOB_ID", "123"},
                  {"SLURM_STEP_ID", "10"},
                  {"SLURM_ARRAY_JOB_ID", "120"},
                  {"SLURM_ARRAY_TASK_ID", "3"}});
    for (const char *id : {"123", "123.10", "120", "120_3", "120_3.10"})
        EXPECT_TRUE(step.has_id(id)) << id;
    for (const char *id : {"12", "123.1", "1234", "120_30"})
        EXPECT_FALSE(step.has_id(id)) << id;
}

TEST(JobStep, HasNoPathOfATie) {
    EXPECT_EQ(without_paths("rank 4 opened for writing '/secret/it's' x"),
              "rank 4 opened for writing a file");
}

TEST(Ledger, KeepsTheLatestStepsInFewFiles) {
    const Scratch scratch;
    const Ledger ledger(scratch.path(""));
    const LedgerLimits limits{.loose_files = 4, .steps_in_a_pack = 10, .packs = 3, .days = 100};
    const std::string folder = scratch.path(".steps-" + std::to_string(::geteuid()));
    for (int number = 0; number < 93; number++) {
        ledger.store(step_of_age(93 - number, number));
        ledger.tidy(limits);
        ASSERT_LE(count_of(names_starting_with(folder, "")), 4 + 1 + 3);
        if (number < 30) {
            ASSERT_EQ(count_of(steps_in(scratch.path(""))), number + 1);
        }
    }
    const auto kept = steps_in(scratch.path(""));
    EXPECT_EQ(kept.size(), 43U);
    for (const JobStep &step : kept)
        EXPECT_LT(seconds_since(step.name), 44 * 86400);
    for (int number = 0; number < 2; number++)
        ledger.store(step_of_age(0, 100 + number));
    ledger.tidy({.loose_files = 4, .days = 0});
    EXPECT_EQ(steps_in(scratch.path("")).size(), 5U);
}

TEST(Ledger, JobsThatPackAtOnceLoseNoStepAndCountNoneTwice) {
    const Scratch scratch;
    std::vector<std::thread> jobs(4);
    for (int job = 0; job < 4; job++)
        jobs[job] = std::thread([&, job] {
            const Ledger ledger(scratch.path(""));
            for (int run = 0; run < 40; run++) {
                ledger.store(step_of_age(1, 100 * job + run));
                ledger.tidy({.loose_files = 3, .steps_in_a_pack = 30});
            }
        });
    for (std::thread &job : jobs)
        job.join();
    EXPECT_EQ(steps_in(scratch.path("")).size(), 160U);
}

TEST(Ledger, AStepThatEndsAfterItWasGivenUpCountsInFull) {
    const Scratch scratch;
    const Ledger ledger(scratch.path(""));
    JobStep step = step_of_age(2);
    for (const double seconds : {0, 1000}) {
        step.seconds = seconds;
        ledger.store_together({step});
    }
    EXPECT_EQ(steps_in(scratch.path("")).at(0).seconds, 1000);
    ledger.store(step_of_age(1));
    ledger.tidy({.loose_files = 0});
    EXPECT_EQ(steps_in(scratch.path("")).at(0).seconds, 1000);
}

TEST(Ledger, AKilledStepLastedUntilItsLastSignOfLife) {
    const Scratch scratch;
    const Ledger ledger(scratch.path(""));
    JobStep killed = step_of_age(2);
    killed.has_ended = false;
    ledger.store(killed);
    const timespec touched{.tv_sec = static_cast<time_t>(time_in_unique_name(killed.name) + 7200.5),
                           .tv_nsec = 0};
    ::utimensat(AT_FDCWD, ledger.step_path(killed.name).c_str(),
                std::array{touched, touched}.data(), 0);
    EXPECT_NEAR(steps_in(scratch.path("")).at(0).seconds, 7200, 0.01);
    ledger.tidy({.loose_files = 0});
    EXPECT_TRUE(is_absent(ledger.step_path(killed.name)));
    EXPECT_NEAR(steps_in(scratch.path("")).at(0).seconds, 7200, 0.01);
}

TEST(Ledger, ALaterReleasesFileIsNamedAndStays) {
    const Scratch scratch;
    const Ledger ledger(scratch.path(""));
    ledger.store(step_of_age(1, 1));
    const std::string later = ledger.step_path(step_of_age(1, 2).name);
    write_file(later, "radixrank-steps 2:\nanything\n");
    std::filesystem::last_write_time(later, std::filesystem::last_write_time(later) -
                                                std::chrono::hours(2));
    ledger.tidy({.loose_files = 1});
    std::string trouble;
    EXPECT_EQ(steps_in(scratch.path(""), &trouble).size(), 1U);
    EXPECT_EQ(trouble, quote(later) + " is from a later release.");
}

TEST(Ledger, StaffGetARecordingForAsLongAsItsEntryHasIt) {
    const Scratch scratch;
    const std::string shared = scratch.path("shared");
    make_folder(shared);
    ::chmod(shared.c_str(), 03777);
    LearningJob job(own_part_of(shared));
    job.run();
    const Entry entry = own_entries_in(job.folder).front();
    const std::string copy =
        job.folder + "/.steps-" + std::to_string(::geteuid()) + "/" + entry.name();
    EXPECT_EQ(read_recording(copy, 8).traffic.flows.size(), 8U);
    entry.remove();
    limit_entries(job.folder);
    EXPECT_TRUE(is_absent(copy));
}

} // namespace
} // namespace radixrank
