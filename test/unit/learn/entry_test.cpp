#include "core/base/file.hpp"
#include "core/base/folder.hpp"
#include "core/learn/entry.hpp"
#include "unit/helpers.hpp"

#include <set>

namespace radixrank {
namespace {

JobIdentity running(const std::vector<std::string> &command) {
    return {.program = "app", .executable = "/bin/app", .command = command};
}

TEST(Entry, IsNamedByProgramArgumentsAndRanks) {
    std::set<std::string> paths;
    for (const auto &command : std::vector<std::vector<std::string>>{
             {"app"}, {"app", "a b"}, {"app", "a", "b"}, {"app", "\xff"}, {"app", "\xfe"}})
        for (const int ranks : {4, 8})
            paths.insert(Entry::of_job("f", running(command), ranks).path());
    EXPECT_EQ(paths.size(), 10U);
    EXPECT_EQ(paths.count(Entry::of_job("f", running({"../bin/app"}), 4).path()), 1U);
    EXPECT_TRUE(starts_with(Entry::of_job("f", {.program = "../a-b"}, 4).path(), "f/___a_b-4-"));
}

TEST(Entry, KeepsTheLastRunsOfEachKind) {
    const Scratch scratch;
    Entry entry = Entry::of_job(scratch.path("f"), running({"app"}), 4);
    entry.prepare(running({"app"}), 4);
    for (int number = 1; number <= 30; number++)
        entry.store({.number = number, .map = number == 1 ? "" : "7"}, unique_name());
    entry.tidy();
    const auto runs = entry.runs();
    ASSERT_EQ(runs.size(), 21U);
    EXPECT_EQ(Ints({runs[0].number, runs[1].number, runs[20].number}), Ints({1, 11, 30}));
}

TEST(Entry, ThoseThatRanLongestAgoMakeRoomAndOtherFoldersStay) {
    const Scratch scratch;
    const std::string folder = scratch.path("f");
    std::vector<Entry> entries;
    for (int ranks = 2; ranks < 7; ranks++) {
        entries.push_back(Entry::of_job(folder, running({"app"}), ranks));
        entries.back().prepare(running({"app"}), ranks);
        const auto now = std::filesystem::last_write_time(folder);
        std::filesystem::last_write_time(entries.back().path(),
                                         now - std::chrono::hours(10 - ranks));
    }
    std::filesystem::create_directory(folder + "/results-2-1");
    const auto sizes_left = [&] {
        Ints sizes;
        for (const Entry &entry : Entry::all_in(folder))
            sizes.push_back(entry.description().ranks);
        return sizes;
    };
    limit_entries(folder, entries[0], 3);
    EXPECT_EQ(sizes_left(), Ints({2, 5, 6}));
    std::ofstream(entries[0].path() + "/traffic.mtx") << "two";
    limit_entries(folder, entries[0], 3, 2);
    EXPECT_EQ(sizes_left(), Ints({2}));
    EXPECT_TRUE(path_exists(folder + "/results-2-1"));
}

TEST(Entry, IsRemovedWithoutAnyFileOfTheUsers) {
    const Scratch scratch;
    const Entry entry = Entry::of_job(scratch.path("f"), running({"app"}), 4);
    entry.prepare(running({"app"}), 4);
    entry.store(PastRun(), unique_name());
    std::filesystem::create_directory(entry.path() + "/partial");
    const Words own = {"learnt.map", "map-1.json",
                       "notes.txt",  "partial/recording.json",
                       "run-1.json", "run-" + unique_name() + ".json",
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

TEST(Entry, OfALaterReleaseIsNeitherReadNorChanged) {
    const Scratch scratch;
    Entry entry = Entry::of_job(scratch.path("f"), running({"app"}), 4);
    entry.prepare(running({"app"}), 4);
    std::ofstream(entry.run_path(unique_name())) << R"({"format":"radixrank-run","version":99})";
    const Words before = all_names_in(entry.path());
    EXPECT_REFUSED(entry.runs(), "is from a later release");
    entry.remove();
    EXPECT_EQ(all_names_in(entry.path()), before);
}

} // namespace
} // namespace radixrank
