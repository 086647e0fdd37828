#include "core/base/quantity.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Quantity, Durations) {
    for (const char *text : {"5400", "5400s", "90m", "90 min", "1.5H", "1:30:00", "90:00"})
        EXPECT_EQ(parse_duration(text), 5400) << text;
    for (const char *text : {"", "0", "-1", "5ms", "nan", "1:2:3:4"})
        EXPECT_REFUSED(parse_duration(text), "not a length of time") << text;
}

TEST(Quantity, Sizes) {
    for (const char *text : {"2097152", "2048k", "2M", "2 MiB"})
        EXPECT_EQ(bytes_text(parse_bytes(text)), "2 MiB") << text;
    for (const char *text : {"", "0", "1.5M", "2T"})
        EXPECT_REFUSED(parse_bytes(text), "not a size") << text;
}

} // namespace
} // namespace radixrank
