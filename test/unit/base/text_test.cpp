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

TEST(Text, NorThoseOfC1ThoughLettersHaveTheSameBytes) {
    EXPECT_EQ(printable("\xc2\x9b|\x9b|\xe0\x82\x9b"), "\\xc2\\x9b|\\x9b|\\xe0\\x82\\x9b");
    EXPECT_EQ(printable("śě語😛"), "śě語😛");
    EXPECT_EQ(printable("aś", 2), "a...");
}

TEST(Text, NoBytesLeaveAControlCharacterOnceEscaped) {
    std::mt19937 random(1);
    const std::string bytes = "a\\\x1b\x7f\x80\x9b\xa0\xc2\xc5\xe0\xf0\xff";
    for (int trial = 0; trial < 5000; trial++) {
        std::string text(random() % 8, ' ');
        for (char &c : text)
            c = bytes[random() % bytes.size()];
        const std::string shown = controls_escaped(text);
        for (const char *control : {"\x1b", "\x7f", "\xc2\x80", "\xc2\x9b", "a\x9b"})
            ASSERT_EQ(shown.find(control), std::string::npos) << testing::PrintToString(text);
        ASSERT_EQ(controls_escaped(shown), shown);
    }
}

TEST(Text, OnlyNearMissesAreSuggested) {
    EXPECT_EQ(did_you_mean("SOKCET", {"core", "socket"}), "Did you mean socket? ");
    EXPECT_EQ(did_you_mean("banana", {"core", "socket"}), "");
}

} // namespace
} // namespace radixrank
