#include "runtime/mpi/hooks.hpp"

#include "runtime/mpi/numbers.hpp"
#include "unit/helpers.hpp"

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

TEST(Hooks, AFunctionThatMpiLacksIsNotHooked) {
    int hook = 0;
    EXPECT_EQ(add_hook("MPI_Absent", &hook), nullptr);
    EXPECT_EQ(find_hook("MPI_Absent"), nullptr);
}

} // namespace
} // namespace radixrank
