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
    for (const char *text : {"", "0", "1.5M", "2X", "K", "4000000000T"})
        EXPECT_REFUSED(parse_bytes(text), "not a size") << text;
    EXPECT_EQ(parse_bytes("32K"), 32768);
    EXPECT_EQ(bytes_text(parse_bytes("1025b")), "1025 B");
}

TEST(Quantity, AUnitIsTheSameInSettingsTablesAndReports) {
    for (const auto &[name, bytes] :
         {std::pair<std::string, double>{"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12}}) {
        EXPECT_EQ(bytes_in_unit(upper(name) + "ytes"), bytes);
        EXPECT_EQ(parse_bytes("2" + name), 2 * bytes);
        EXPECT_EQ(rounded_bytes(bytes), "1.00 " + name);
    }
    for (const auto &[name, bytes] : {std::pair<std::string, double>{"KiB", 0x1p10},
                                      {"MiB", 0x1p20},
                                      {"GiB", 0x1p30},
                                      {"TiB", 0x1p40}}) {
        EXPECT_EQ(bytes_in_unit(name), bytes);
        EXPECT_EQ(bytes_text(parse_bytes("3" + name)), "3 " + name);
    }
    EXPECT_EQ(rounded_bytes(999), "999 bytes");
    EXPECT_FALSE(bytes_in_unit("K"));
}

TEST(Quantity, DatesAreInUtcAndMustExist) {
    EXPECT_EQ(parse_date("1970-01-02"), 86400);
    for (const char *text : {"2026-03-01T14:30", " 2026-03-01 14:30:00", "2026-3-1t14:30:00z"})
        EXPECT_EQ(date_text(parse_date(text)), "2026-03-01T14:30:00Z") << text;
    for (const char *text : {"", "2026", "2026-02-30", "01/03/2026", "2026-03-01x", "26-03-01"})
        EXPECT_REFUSED(parse_date(text), "not a date") << text;
}

} // namespace
} // namespace radixrank
