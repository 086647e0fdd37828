#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "unit/learn/learning_job.hpp"

namespace radixrank {
namespace {

TEST(History, StaysWithinItsBoundsAndKeepsWhatTheExperimentNeeds) {
    const Scratch scratch;
    History history(scratch.path(""));
    std::vector<PastRun> runs;
    for (int number = 1; number <= 3000; number++)
        runs.push_back({.name = std::to_string(1000000000000000000 + number) + "x1",
                        .entry = number <= 20 ? "early" : "sweep",
                        .treatment = number == 10 ? Treatment::map : Treatment::launcher,
                        .ties = number == 500 ? Words{"a tie"} : Words(),
                        .ending = {.has_exited = true}});
    Runs old;
    for (const PastRun &run : runs)
        count_of(old) < 2970 ? old.push_back(&run) : history.store(run);
    history.store_together(old);
    runs = history.read();
    Runs all;
    for (const PastRun &run : runs)
        all.push_back(&run);
    history.tidy(all);

    EXPECT_EQ(all_names_in(history.path()).size(), 1U);
    runs = history.read();
    ASSERT_EQ(count_of(runs), History::most_runs);
    Ints numbers;
    for (int run = 0; run < 9; run++)
        numbers.push_back(runs[run].number);
    EXPECT_EQ(numbers, Ints({7, 8, 9, 10, 11, 12, 13, 20, 480}));
    EXPECT_EQ(runs.back().number, 2980);
}

TEST(History, JobsThatTidyItAtOnceLoseNoRunAndCountNoneTwice) {
    const Scratch scratch;
    const LearningJob job(scratch.path("f"));
    job.run(24);
    const History history = History::all_in(job.folder).front();
    history.store({.name = unique_name(), .ending = {.has_exited = true}});
    KnownProgram one(history);
    history.store({.name = unique_name(), .ending = {.has_exited = true}});
    KnownProgram other(history);
    other.tidy();
    one.tidy();
    EXPECT_EQ(all_names_in(history.path()).size(), 2U);
    EXPECT_EQ(KnownProgram(history).runs().size(), 26U);
}

TEST(Room, ASweepEvictsNeitherAProvenGainNorAProvenLossNorARunningJob) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    const auto run_as = [&](const std::string &script, double map_factor, int times) {
        job.script = script;
        job.map_factor = map_factor;
        job.run(times);
    };
    run_as("gain", 0.8, 10);
    run_as("loss", 3, 10);
    run_as("unproven", 0.8, 2);
    run_as("running", 0.8, 1);
    job.start().choose();
    for (int number = 1; number <= 8; number++) {
        run_as("sweep" + std::to_string(number), 0.8, 1);
        limit_entries(job.folder, 3);
    }
    Words left;
    for (const Entry &entry : Entry::all_in(job.folder))
        left.emplace_back(split(entry.name(), "-").front());
    EXPECT_EQ(join(left, " "), "gain loss running sweep6 sweep7 sweep8");
    EXPECT_EQ(History::all_in(job.folder).size(), 6U);

    limit_entries(job.folder, 3, 1);
    job.script = "gain";
    EXPECT_FALSE(path_exists(Entry::all_in(job.folder).front().path() + "/traffic.mtx"));
    EXPECT_EQ(job.run(), "m");
}

TEST(Store, NoMissingOrSenselessFieldCrashesItsReaders) {
    const Scratch scratch;
    const LearningJob job(scratch.path("f"));
    job.run(2);
    const Entry entry = Entry::all_in(job.folder).front();
    int refusals = 0;
    for (const auto &file : std::filesystem::recursive_directory_iterator(job.folder)) {
        if (file.path().extension() != ".json")
            continue;
        const std::string text = read_system_file(file.path());
        for (const auto line : split(text, "\n")) {
            if (!starts_with(line, "\""))
                continue;
            const std::string field(line.substr(0, line.find(':')));
            for (const std::string &damage :
                 {field + R"(: {}, "was":)", std::string(R"("was":)")}) {
                std::ofstream(file.path()) << replaced(text, "  " + field + ":", damage);
                try {
                    KnownProgram program = KnownProgram::with(entry);
                    program.outlook_for(*program.job(entry.name()));
                    read_recording(entry.path(), {});
                    refusals += !program.damaged_files().empty();
                } catch (const Error &) {
                    refusals++;
                }
            }
        }
        std::ofstream(file.path()) << text;
    }
    EXPECT_GT(refusals, 100);
}

TEST(Entry, IsRemovedWithoutAnyFileOfTheUsers) {
    const Scratch scratch;
    const Entry entry = Entry::named(scratch.path(""), {.program = "../a-b"}, 4, "key");
    EXPECT_TRUE(starts_with(entry.name(), "___a_b-4-"));
    std::filesystem::create_directories(entry.path() + "/partial");
    entry.describe({.history = "h"});
    const Words own = {"learnt.map", "map-1.json", "notes.txt", "partial/recording.json",
                       "traffic.mtx"};
    for (const auto &name : own)
        std::ofstream(entry.path() + "/" + name) << "mine";
    entry.remove();
    Words left;
    for (const auto &file : std::filesystem::recursive_directory_iterator(entry.path()))
        if (file.is_regular_file())
            left.push_back(file.path().lexically_relative(entry.path()));
    std::sort(left.begin(), left.end());
    EXPECT_EQ(left, own);
}

TEST(History, OfALaterReleaseIsNeitherReadNorChanged) {
    const Scratch scratch;
    History history(scratch.path(""));
    std::ofstream(history.run_path(unique_name())) << R"({"format":"radixrank-run","version":99})";
    EXPECT_REFUSED(history.read(), "is from a later release");
    history.remove();
    EXPECT_EQ(all_names_in(history.path()).size(), 1U);
}

} // namespace
} // namespace radixrank
