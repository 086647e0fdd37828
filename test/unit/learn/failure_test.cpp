#include "core/learn/failure.hpp"

#include "core/learn/liveness.hpp"
#include "unit/helpers.hpp"

namespace radixrank {
namespace {

// A letter for each run, which is a capital if it had the map.
std::string failure_in(const std::string &history) {
    const std::map<char, Ending> endings = {
        {'o', {.has_finalized = true, .has_exited = true, .lifetime = 100}},
        {'e', {.has_finalized = true, .error = "an error", .lifetime = 100}},
        {'f', {.has_finalized = true, .lifetime = 100}}, // and then killed
        {'g', {.is_going = true, .lifetime = 5}},
        {'l', {.lifetime = 100}}, // at its time limit
        {'h', {.lifetime = 100}}, // the same, but it hung
        {'k', {.lifetime = 20}}};
    std::vector<PastRun> runs;
    for (const char letter : history) {
        const auto kind = static_cast<char>(std::tolower(letter));
        runs.push_back({.number = count_of(runs) + 1,
                        .treatment = kind == letter ? Treatment::launcher : Treatment::map,
                        .seconds = 10,
                        .work = kind == 'h' ? 1.0 : 100.0,
                        .ending = endings.at(kind)});
    }
    Runs all;
    for (const PastRun &run : runs)
        all.push_back(&run);
    EXPECT_EQ(failure_among(all, pins), "");
    return failure_among(all, renumbers);
}

TEST(Failure, IsAWorseEndThanInTheLaunchersOrder) {
    EXPECT_EQ(failure_in("oOE"), "run 3, which had the map, failed: an error");
    for (const char *history :
         {"oK", "oL", "oF", "lK", "lH", "lE", "oKooo", "oKO", "ogK", "okK", "K"})
        EXPECT_NE(failure_in(history), "") << history;
}

TEST(Failure, IsNotHowTheJobEndsAnywayOrARunThatIsGoing) {
    for (const char *history : {"oOO", "lLLL", "eE", "fF", "lO", "oGG", "ok"})
        EXPECT_EQ(failure_in(history), "") << history;
}

TEST(Failure, IsNotTheMapsIfTheNextRunWithoutItFailsToo) {
    for (const char *history : {"oEe", "oLl", "oKgk", "oEeoO"})
        EXPECT_EQ(failure_in(history), "") << history;
}

TEST(Failure, IsNotARareMishapAmongRunsThatWentWell) {
    for (const char *history : {"oOOOKo", "oOOOKoOOOKo"})
        EXPECT_EQ(failure_in(history), "") << history;
    for (const char *history : {"oOOOK", "oOOKo", "oOOOKoKo"})
        EXPECT_NE(failure_in(history), "") << history;
}

TEST(Liveness, IsByTheProcessOnItsMachineAndElsewhereByTheLastTouch) {
    const std::string own = this_process_text();
    EXPECT_TRUE(is_still_going(own, 1e6, false));
    EXPECT_FALSE(is_still_going(own + "0", 0, false));
    const std::string remote = "1 2 3 4";
    EXPECT_TRUE(is_still_going(remote, 2 * seconds_between_touches(1e6), false));
    EXPECT_FALSE(is_still_going(remote, 60, false));
    EXPECT_TRUE(is_still_going(remote, 60, true));
}

} // namespace
} // namespace radixrank
