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

} // namespace
} // namespace radixrank
