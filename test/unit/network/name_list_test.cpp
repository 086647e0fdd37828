#include "core/network/name_list.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(NameList, ANameThatRepeatsIsGivenOnce) {
    EXPECT_EQ(expand_names("b,a[1-2];a[2-3]-ib a2 b"), (Words{"b", "a1", "a2", "a2-ib", "a3-ib"}));
}

TEST(NameList, FaultyRangesAreRefused) {
    EXPECT_REFUSED(expand_names("n[1-2-3]"), "'1-2-3' is not a range");
    EXPECT_REFUSED(expand_names("n[1,]"), "'' is not a range");
    EXPECT_REFUSED(expand_names("n]1["), "do not pair up");
}

} // namespace
} // namespace radixrank
