#include "core/order/hierarchy.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string fitted(const std::string &text, int processes) {
    return describe(Hierarchy::parse(text).fitted_to(processes));
}

TEST(Hierarchy, AllSpellingsAgree) {
    for (const char *text : {"2,2,4", "[2, 2, 4]", "2x2x4", "2 X 2 X 4", "2 2 4", "*,2,4", "2,*,4",
                             "node:2,socket:2,core:4", "Host=2; Package: 2; CORE:*"})
        EXPECT_EQ(fitted(text, 16), "node:2,socket:2,core:4") << text;
}

TEST(Hierarchy, DeepLevelsHaveOnlyTheNamesGiven) {
    EXPECT_EQ(fitted("2,2,2,2", 16), "2,2,2,2");
    EXPECT_EQ(fitted("box:2,8", 16), "box:2,8");
}

TEST(Hierarchy, OnlyTheFirstLevelMayBePartFilled) {
    EXPECT_EQ(fitted("*,2,4", 12), "node:2,socket:2,core:4");
    EXPECT_REFUSED(fitted("2,*,4", 12), "multiple of 8");
    EXPECT_REFUSED(fitted("2,2,4", 12), "Write *,2,4");
}

TEST(Hierarchy, BadTextNamesItsFault) {
    const std::pair<const char *, const char *> cases[] = {{"[]", "empty"},
                                                           {"2,0", "0 members"},
                                                           {"2,-2", "'-2' is not a count"},
                                                           {"2.5", "not a count"},
                                                           {"2147483648", "too large"},
                                                           {"65536,65536", "multiply"},
                                                           {"*,*", "only one"},
                                                           {"a:2,a:2", "two levels"},
                                                           {"2:2", "cannot name"},
                                                           {"a:b:2", "NAME:COUNT"},
                                                           {"2,,2", "empty"}};
    for (const auto &bad : cases)
        EXPECT_REFUSED(Hierarchy::parse(bad.first), bad.second) << bad.first;
    EXPECT_REFUSED(Hierarchy::parse(join(Ints(33, 1), ",")), "at most 32");
}

} // namespace
} // namespace radixrank
