#include "core/base/rank_runs.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(RankRuns, AWorldOrAColumnTakesOneRun) {
    EXPECT_EQ(RankRuns(sequence(100000)).run_count(), 1);
    EXPECT_EQ(RankRuns({35, 25, 15, 5}).run_count(), 1);
    EXPECT_EQ(RankRuns({0, 1, 2, 8, 9, 10}).run_count(), 2);
}

TEST(RankRuns, AnyListComesBackInAtMostHalfAsManyRuns) {
    std::mt19937 random(1);
    for (int size = 0; size < 200; size++) {
        Ints ranks(size);
        for (int &rank : ranks)
            rank = static_cast<int>(random() % 4);
        const RankRuns runs(ranks);
        EXPECT_EQ(runs.list(), ranks);
        EXPECT_LE(runs.run_count(), (size + 1) / 2);
    }
}

} // namespace
} // namespace radixrank
