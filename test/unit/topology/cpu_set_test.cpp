#include "core/topology/cpu_set.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(CpuSet, ReadsAndWritesRanges) {
    EXPECT_EQ(CpuSet::parse("8, 0-2,1,3").ids(), (Ints{0, 1, 2, 3, 8}));
    EXPECT_EQ(CpuSet({9, 0, 1, 2, 5, 8}).text(), "0-2,5,8-9");
    EXPECT_EQ(CpuSet::parse("").text(), "");
    for (const char *text : {"3-1", "3-", "a", "1-2-3", "0-99999999"})
        EXPECT_REFUSED(CpuSet::parse(text), "not a core number") << text;
}

TEST(CpuSet, ACopyChangesAlone) {
    const CpuSet low = CpuSet::parse("0-3");
    CpuSet more = low;
    more |= CpuSet::parse("700");
    EXPECT_EQ(low.text(), "0-3");
    EXPECT_EQ(more.size(), 5);
    EXPECT_TRUE(more.includes(low) && !low.includes(more));
    EXPECT_EQ((more & CpuSet::parse("3-1000")).text(), "3,700");
    EXPECT_FALSE(more.intersects(CpuSet::parse("4-699")));
}

} // namespace
} // namespace radixrank
