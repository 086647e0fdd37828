#include "tool/draw/table.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(AlignedTable, SetsNumbersOfEitherSignFlushRightAndOrdersFlushLeft) {
    EXPECT_EQ(aligned({{"an order", "measured", "state"},
                       {"1-0-2", "-6.4", "slower"},
                       {"0-1", "12.5", "placed"}}),
              "an order  measured  state\n"
              "1-0-2         -6.4  slower\n"
              "0-1           12.5  placed\n");
}

TEST(Csv, HoldsNoControlCharacterAndNoFormula) {
    EXPECT_EQ(to_csv({{"a\x1b[2J\xc2\x9b", "\r=1", "=1", "-1"}}),
              "a\\x1b[2J\\xc2\\x9b,\\x0d=1,'=1,-1\n");
}

} // namespace
} // namespace radixrank
