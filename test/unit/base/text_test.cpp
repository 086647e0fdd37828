#include "core/base/text.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

TEST(Text, ListsReadAlikeHoweverTheyAreWritten) {
    const std::vector<std::string> expected = {"1", "0", "2"};
    for (const char *text : {"1,0,2", " [1, 0, 2] ", "(1,0,2)", "1 0  2", "1;0;2\r"})
        EXPECT_EQ(list_items(text, ",;"), expected) << text;
    EXPECT_REFUSED(list_items("1,,2", ","), "empty");
}

TEST(Text, NumbersAreDigitsWithinTheLimit) {
    EXPECT_EQ(parse_unsigned("007", 7), 7U);
    for (const char *text : {"", "8", "-1", "+1", "1.0", "1 ", "18446744073709551617"})
        EXPECT_FALSE(parse_unsigned(text, 7)) << text;
}

TEST(Text, MessagesHoldNoControlCharactersAndStayShort) {
    EXPECT_EQ(quote("a\n\x1b[0m"), "'a\\x0a\\x1b[0m'");
    EXPECT_EQ(printable(std::string(5000, 'x')).size(), 303U);
}

TEST(Text, OnlyNearMissesAreSuggested) {
    EXPECT_EQ(did_you_mean("SOKCET", {"core", "socket"}), "Did you mean socket? ");
    EXPECT_EQ(did_you_mean("banana", {"core", "socket"}), "");
}

} // namespace
} // namespace radixrank
