#include "unit/learn/learning_job.hpp"

namespace radixrank {
namespace {

TEST(Learner, ProvesAGainAndCountsOnlyThePlacedRunsHours) {
    const Scratch scratch;
    const LearningJob job(scratch.path("f"));
    EXPECT_EQ(job.run(2), "-m");
    EXPECT_FALSE(job.outlook().measured_gain);
    EXPECT_EQ(job.outlook().core_hours_saved, 0);
    EXPECT_EQ(job.run(8), "m-mmm-mm");
    const Outlook outlook = job.outlook();
    const MeasuredGain gain = outlook.measured_gain.value_or(MeasuredGain());
    EXPECT_TRUE(gain.is_gain());
    EXPECT_NEAR(gain.share, 0.2, 1e-9);
    EXPECT_NEAR(outlook.core_hours_saved, 7 * 8 * 20 / 3600.0, 1e-9);
}

TEST(Learner, GivesUpAMapThatLosesHoweverLongItsRunsAre) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.map_factor = 3;
    std::string letters;
    for (const double work : {1.0, 0.2, 0.3, 5.0, 1.0, 1.0, 2.0, 1.0}) {
        job.work = work;
        letters += job.run();
    }
    EXPECT_EQ(letters, "-mm-----");
    EXPECT_EQ(job.outlook().state, JobState::slower);
    EXPECT_LT(job.outlook().core_hours_saved, 0);
}

TEST(Learner, ChangesOnlyWhatMoveAndTheTiesAllow) {
    const std::tuple<Move, Words, std::string> cases[] = {{Move::none, {}, "--------"},
                                                          {Move::cores, {}, "-pp-ppp-"},
                                                          {Move::safe, {"a tie"}, "-pp-ppp-"},
                                                          {Move::safe, {}, "-mm-ppbb"},
                                                          {Move::ranks, {"a tie"}, "-mm-ppbb"}};
    for (const auto &[move, ties, letters] : cases) {
        const Scratch scratch;
        LearningJob job(scratch.path("f"));
        job.can_spread = true;
        job.move = move;
        job.ties = ties;
        EXPECT_EQ(job.run(8), letters) << move_names()[static_cast<int>(move)];
    }
}

TEST(Learner, WorksOutNoAdviceUntilTheJobMayMove) {
    const std::pair<Move, Words> holds[] = {
        {Move::none, {}}, {Move::cores, {}}, {Move::safe, {"tie"}}};
    for (const auto &[move, ties] : holds) {
        const Scratch scratch;
        LearningJob job(scratch.path("f"));
        job.move = move;
        job.ties = ties;
        EXPECT_EQ(job.run(2), "--");
        EXPECT_EQ(names_starting_with(own_entries_in(job.folder).front().path(), "map-"), Words());
        EXPECT_EQ(job.outlook().state, ties.empty() ? JobState::watching : JobState::tied);
        job.move = Move::ranks;
        EXPECT_EQ(job.run(), "m");
    }
}

TEST(Learner, ATieInOneRunOfAChainHoldsItsLaterSteps) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    std::string letters;
    for (int step = 1; step <= 6; step++) {
        job.command = {"app", std::to_string(step)};
        job.ties = step == 3 ? Words{"a checkpoint"} : Words();
        letters += job.run();
    }
    EXPECT_EQ(letters, "--m---");
    EXPECT_EQ(job.outlook().state, JobState::tied);
}

TEST(Learner, AJobThatNeedsItsMapGetsNoControlRun) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.stride = 1;
    job.apart = {0, 1};
    EXPECT_EQ(job.run(9), "-mmmmmmmm");
}

TEST(Learner, KeepsTheLaunchersOrderForInputsThatItCannotTellApart) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    std::string letters;
    for (int run = 0; run < 12; run++) {
        job.stride = run % 2 == 0 ? 1 : 4;
        letters += job.run();
    }
    EXPECT_EQ(letters, "------------");
    EXPECT_EQ(job.outlook().state, JobState::changing);
    EXPECT_EQ(own_entries_in(job.folder).size(), 2U);
}

TEST(Learner, SettlesIfTheTrafficFollowsThePlacement) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.stride_under_map = 1;
    EXPECT_EQ(job.run(20), "-m--m---------------");
    EXPECT_EQ(job.outlook().state, JobState::changing);
}

TEST(Learner, OneOddRunCostsAProvenJobOnlyOneControl) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.run(9);
    job.stride = 2;
    EXPECT_EQ(job.run(), "m");
    job.stride = 4;
    EXPECT_EQ(job.run(4), "-mmm");
}

TEST(Learner, ANewSizeStartsWithTheRecipeThatHasProvedAGain) {
    for (const double factor : {0.8, 1.2}) {
        const Scratch scratch;
        LearningJob job(scratch.path("f"));
        job.map_factor = factor;
        job.run(10);
        job.ranks = 2048;
        Learner learner = job.start();
        const LearntPlacement placement = learner.choose();
        EXPECT_EQ(placement.treatment, factor < 1 ? Treatment::map : Treatment::launcher);
        if (placement.advised) {
            EXPECT_EQ(placement.advised->map, Map(job.launch().layout, Order::spread(2)));
        }
    }
}

TEST(Learner, SoDoAllThatStartTogetherAtIt) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.run(10);
    job.ranks = 16;
    job.start().choose();
    EXPECT_EQ(job.run(), "m");
    EXPECT_TRUE(std::filesystem::exists(own_entries_in(job.folder).front().path() + "/used.map"));
}

TEST(Learner, ButNotFromOneNodeWhereNoTieCouldShow) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.nodes = 1;
    job.run(10);
    job.ranks = 16;
    EXPECT_EQ(job.run(), "-");
}

TEST(Learner, AJobThatIsAlwaysKilledSettlesTooIfItsTrafficFollowsThePlacement) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.killed_after = 100;
    job.stride_under_map = 1;
    EXPECT_EQ(job.run(40).substr(8), std::string(32, '-'));
}

TEST(Learner, RunsThatAreKilledSoonWithNewTrafficBecomeANewJob) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.run(5);
    job.killed_after = 50;
    job.stride = 1;
    EXPECT_EQ(job.run(8), "m-------");
    EXPECT_EQ(own_entries_in(job.folder).size(), 2U);
}

TEST(Learner, NorIfTheJobWasTiedThere) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.move = Move::ranks;
    job.ties = {"a tie"};
    job.run(10);
    job.ranks = 16;
    job.move = Move::safe;
    EXPECT_EQ(job.run(), "-");
}

TEST(Learner, RunsThatEndTogetherShareOneEntryAndOnlyTwoTryItsMap) {
    const Scratch scratch;
    const LearningJob job(scratch.path("f"));
    Ints with_map;
    for (int wave = 0; wave < 3; wave++) {
        std::vector<std::pair<Learner, Treatment>> runs;
        for (int run = 0; run < 10; run++) {
            Learner learner = job.start();
            const Treatment treatment = learner.choose().treatment;
            runs.emplace_back(std::move(learner), treatment);
        }
        with_map.push_back(0);
        for (auto &[learner, treatment] : runs) {
            job.end(learner, treatment);
            with_map.back() += renumbers(treatment);
        }
    }
    EXPECT_EQ(with_map, Ints({0, 2, 10}));
    EXPECT_EQ(own_entries_in(job.folder).size(), 1U);
}

TEST(Learner, AJobWhoseEntryIsRemovedStartsAfresh) {
    const Scratch scratch;
    LearningJob job(scratch.path("f"));
    job.map_factor = 3;
    job.run(5);
    std::filesystem::remove_all(own_entries_in(job.folder).front().path());
    EXPECT_EQ(job.run(3), "-mm");
}

} // namespace
} // namespace radixrank
