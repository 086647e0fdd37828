#include "core/learn/recognition.hpp"

#include "unit/helpers.hpp"

#include <list>

namespace radixrank {
namespace {

// "FOLDER ARGUMENT..."
Signs signs_of(const std::string &line, int ranks = 8) {
    const auto words = words_of(line);
    return Signs::of({.program = "app",
                      .command = {words.begin(), words.end()},
                      .folder = std::string(words[0])},
                     ranks);
}

struct Program {
    Program &ran(const std::string &line, const std::string &kind, int ranks = 8) {
        runs.push_back({&signs.emplace_back(signs_of(line, ranks)), kind});
        return *this;
    }
    Recognition next(const std::string &line, int ranks = 8) const {
        return Recognition::of(signs_of(line, ranks), runs);
    }

    std::list<Signs> signs;
    std::vector<KnownRun> runs;
};

TEST(Recognition, NumbersMatterUntilRunsHaveShownThatTheyDoNot) {
    Program program;
    program.ran("/w -var step 1 --seed=-4 -n 50", "A");
    EXPECT_EQ(program.next("/w -var step 1 --seed=-4 -n 50").kind, "A");
    EXPECT_EQ(program.next("/w -var step 2 --seed=-7 -n 50").kind, "");
    program.ran("/w -var step 2 --seed=-7 -n 50", "A");
    EXPECT_EQ(program.next("/w -var step 30 --seed=-1 -n 50").kind, "A");
    for (const char *other : {"/w -var step 3 --seed=-1 -n 60", "/w -var step x --seed=-1 -n 50",
                              "/v -var step 3 --seed=-1 -n 50", "/w -var step 3 --size=-1 -n 50",
                              "/w -var step 3 --seed=-1 -n 50 -v"})
        EXPECT_EQ(program.next(other).kind, "") << other;
}

TEST(Recognition, SoDoNamesOfFilesAndFolders) {
    Program program;
    program.ran("/w/alpha -o tmp.Xy", "A").ran("/w/beta -o tmp.qQ", "A");
    EXPECT_EQ(program.next("/w/gamma -o tmp.zz").kind, "A");
}

TEST(Recognition, EachFolderKeepsItsOwnKindAndANewOneHasNone) {
    Program program;
    program.ran("/a", "A").ran("/c", "A").ran("/b", "B");
    EXPECT_EQ(program.next("/a").kind, "A");
    EXPECT_EQ(program.next("/b").kind, "B");
    EXPECT_EQ(program.next("/b").related, Ints({2}));
    EXPECT_TRUE(program.next("/d").is_unpredictable);
    EXPECT_EQ(program.next("/d").related, Ints({0, 1, 2}));
}

TEST(Recognition, AnInputFilesSizeTellsKindsApart) {
    const Scratch scratch;
    const std::string line = "/w -in " + scratch.path("in");
    Program program;
    for (const char *kind : {"small", "larger", "small", "larger"}) {
        scratch.file("in", kind);
        program.ran(line, kind);
    }
    scratch.file("in", "small");
    EXPECT_EQ(program.next(line).kind, "small");
}

TEST(Recognition, PredictsOnlyWhatHasBeenTheRule) {
    const std::pair<std::string, std::string> cases[] = {
        {"A", "A"},   {"AB", ""},     {"ABB", "B"},      {"ABA", ""},   {"ABAB", ""},
        {"AAAB", ""}, {"AAABA", "A"}, {"AAABAAABA", ""}, {"ABCDD", ""}, {"ABABAAAAAAA", "A"}};
    for (const auto &[kinds, expected] : cases) {
        Program program;
        for (const char kind : kinds)
            program.ran("/w", std::string(1, kind));
        EXPECT_EQ(program.next("/w").kind, expected) << kinds;
    }
}

TEST(Recognition, ANewSizeGoesByTheNearestUntilItHasHadARun) {
    Program program;
    program.ran("/n8 -px 2", "small", 8).ran("/n64 -px 8", "large", 64);
    const Recognition found = program.next("/n128 -px 16", 128);
    EXPECT_TRUE(found.is_of_other_size);
    EXPECT_EQ(found.kind, "large");
    program.ran("/n128 -px 16", "", 128);
    EXPECT_EQ(program.next("/n128 -px 16", 128).kind, "");
}

} // namespace
} // namespace radixrank
