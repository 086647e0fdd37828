#include "core/config/environment.hpp"
#include "core/plan/plan.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

Plan planned(const std::vector<std::string> &entries, const Ints &nodes, const Ints &programs) {
    Settings settings;
    settings.load(Environment(entries).values);
    Job job{{}, programs};
    for (const int node : nodes)
        job.positions.push_back({node, {}});
    return make_plan(settings, job);
}

TEST(Plan, NoneKeepsTheLaunchersRanksWherePackedDoesNot) {
    const Ints cyclic = {0, 1, 2, 0, 1, 2};
    EXPECT_EQ(planned({"RADIXRANK_ORDER=none"}, cyclic, Ints(6)).moved(), 0);
    EXPECT_EQ(planned({"RADIXRANK_ORDER=spread"}, cyclic, Ints(6)).moved(), 0);
    EXPECT_EQ(planned({"RADIXRANK_ORDER=packed"}, cyclic, Ints(6)).ranks_by_process,
              (Ints{0, 2, 4, 1, 3, 5}));
}

TEST(Plan, AHierarchyMustFitEvenWithNoOrder) {
    EXPECT_REFUSED(planned({"RADIXRANK_HIERARCHY=4"}, {0, 0}, {0, 0}), "RADIXRANK_HIERARCHY=4: ");
}

TEST(Plan, RanksNeverLeaveTheirProgramAndRankZeroNeverMoves) {
    std::mt19937 random(3);
    for (int trial = 0; trial < 200; trial++) {
        Ints nodes(3 + random() % 30);
        Ints programs(nodes.size());
        for (std::size_t i = 0; i < nodes.size(); i++) {
            nodes[i] = static_cast<int>(random() % 4);
            programs[i] = static_cast<int>(random() % 3);
        }
        const std::string order = trial % 2 == 0 ? "spread" : "random:" + std::to_string(trial);
        const Ints ranks = planned({"RADIXRANK_ORDER=" + order}, nodes, programs).ranks_by_process;
        ASSERT_EQ(ranks[0], 0);
        ASSERT_TRUE(
            std::is_permutation(ranks.begin(), ranks.end(), sequence(count_of(nodes)).begin()));
        for (int process = 0; process < count_of(ranks); process++)
            ASSERT_EQ(programs[ranks[process]], programs[process]);
    }
}

TEST(Plan, AnOrderThatTheProgramsUndoWarns) {
    const Plan plan = planned({"RADIXRANK_ORDER=spread"}, {0, 0, 1, 1}, {0, 1, 2, 3});
    EXPECT_EQ(std::pair(plan.moved(), count_of(plan.warnings)), std::pair(0, 1));
}

TEST(Plan, AMapThatCrossesProgramsWarns) {
    const Scratch scratch;
    const Plan plan =
        planned({"RADIXRANK_ORDER=file:" + scratch.file("m", "0,3,2,1")}, Ints(4), {0, 0, 1, 1});
    EXPECT_EQ(plan.ranks_by_process, (Ints{0, 1, 3, 2}));
    ASSERT_EQ(plan.warnings.size(), 1U);
    EXPECT_NE(plan.warnings[0].find("MPMD"), std::string::npos);
}

} // namespace
} // namespace radixrank
