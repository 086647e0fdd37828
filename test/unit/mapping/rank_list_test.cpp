#include "core/mapping/rank_list.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(RankList, EverySpellingGivesTheSameRanks) {
    for (const char *text : {"0,4,8,9", "0-8:4,9", "9 0-11:4", " [0 - 8 : 4, 8-9] ",
                             "(9,9 8,0-7:4)", "0-8:4,9-2147483647:2147483647"})
        EXPECT_EQ(RankList::parse(text).within(10), (Ints{0, 4, 8, 9})) << text;
}

TEST(RankList, FaultsNameTheItem) {
    const std::pair<const char *, const char *> cases[] = {
        {"[]", "has no ranks"},
        {"1,,2", "is empty"},
        {"1,two", "'two' is not a rank"},
        {"-1", "'-1' is not a rank"},
        {"4:2", "'4:2' is not a rank"},
        {"0-4:", "'0-4:' is not a rank"},
        {"5-2", "'5-2' runs backwards"},
        {"0-8:0", "stride of 0"},
        {"10", "no rank 10 in a job of 10 ranks"},
        {"0-2147483647", "no rank 2147483647"},
        {"0-99999999999999999999", "no job has 99999999999999999999 ranks"}};
    for (const auto &item : cases)
        EXPECT_REFUSED(RankList::parse(item.first).within(10), item.second) << item.first;
}

} // namespace
} // namespace radixrank
