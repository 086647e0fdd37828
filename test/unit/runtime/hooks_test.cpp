#include "runtime/mpi/hooks.hpp"

#include "runtime/mpi/numbers.hpp"
#include "unit/helpers.hpp"

#include "runtime/collectives/channel.hpp"
#include "runtime/mpi/exchange.hpp"
#include <set>

namespace radixrank {
namespace {

MPI_Count sum_of_first(Numbers numbers, int size) { return numbers.sum(size); }

TEST(Hooks, OneFunctionServesEveryFormOfACall) {
    const int narrow[] = {1, 2, 4};
    const MPI_Count wide[] = {MPI_Count{1} << 40, 2, 4};
    EXPECT_EQ(call_with_first(sum_of_first, narrow, 2), 3);
    EXPECT_EQ(call_with_first(sum_of_first, wide, 3, "a request"), (MPI_Count{1} << 40) + 6);
    EXPECT_EQ(last_of(1, 2.0, 'c'), 'c');
}

TEST(Hooks, AFailureOfOursLeavesTheCallToMpiWithOneWarning) {
    const auto ours = []() -> std::optional<int> { throw std::bad_alloc(); };
    testing::internal::CaptureStderr();
    for (int call = 0; call < 2; call++)
        EXPECT_EQ(ours_or_mpis(MPI_Comm{}, ours, [] { return 7; }), 7);
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              "radixrank: warning: memory ran out.\n           The call is left to MPI, and the "
              "job goes on.\n");
}

TEST(Hooks, WhatTheProgramsHandlerThrowsReachesTheProgram) {
    const auto ours = [] { return std::optional<int>(); };
    EXPECT_THROW(ours_or_mpis(MPI_Comm{}, ours, []() -> int { throw std::range_error("its own"); }),
                 std::range_error);
}

TEST(Exchange, LengthsOver2GiBGoInPiecesThatCoverThem) {
    const std::size_t length = (std::size_t{5} << 30) + 3;
    std::size_t covered = 0;
    in_pieces(length, [&](std::size_t start, int count) {
        EXPECT_EQ(start, covered);
        ASSERT_GT(count, 0);
        covered += count;
    });
    EXPECT_EQ(covered, length);
}

TEST(Channel, TagsAreDistinctBoundedAndComeBack) {
    TagPool pool = {};
    std::vector<std::unique_ptr<ReservedTags>> held;
    std::set<int> firsts;
    while (held.size() < 1000 && firsts.count(0) == 0)
        firsts.insert(held.emplace_back(std::make_unique<ReservedTags>(pool))->first());
    EXPECT_EQ(held.size(), 129U);
    EXPECT_EQ(firsts.size(), 129U);
    const int given_back = held[5]->first();
    held[5].reset();
    EXPECT_EQ(ReservedTags(pool).first(), given_back);
}

TEST(Hooks, AFunctionThatMpiLacksIsNotHooked) {
    int hook = 0;
    EXPECT_EQ(add_hook("MPI_Absent", &hook), nullptr);
    EXPECT_EQ(find_hook("MPI_Absent"), nullptr);
}

} // namespace
} // namespace radixrank
