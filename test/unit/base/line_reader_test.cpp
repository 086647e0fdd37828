#include "core/base/line_reader.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

std::string as_utf16(const std::string &text, bool big_endian) {
    std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : text)
        bytes += big_endian ? std::string{0, c} : std::string{c, 0};
    return bytes;
}

// The lines are short and of odd length, so some block ends at each place in a line.
TEST(LineReader, GivesPlainTextWhereverABlockEnds) {
    const Scratch scratch;
    std::string plain;
    for (int line = 0; line < 70000; line++)
        plain += "a b\n";
    plain += std::string(200000, 'c') + "\n\nlast";
    const std::string windows = replaced(plain, "\n", "\r\n");
    for (const std::string &bytes :
         {plain, "\xef\xbb\xbf" + windows, replaced(replaced(plain, "\n", "\r"), " ", "\xc2\xa0"),
          as_utf16(windows, false), as_utf16(windows, true)}) {
        LineReader lines(scratch.file("text", bytes), mebibyte * 2);
        std::string text;
        while (const auto line = lines.next())
            text += std::string(*line) + "\n";
        EXPECT_TRUE(text == plain + "\n");
        EXPECT_EQ(lines.checksum(), Checksum().add(plain).decimal());
        EXPECT_REFUSED(lines.at_line([] { throw Error("bad.", ""); }), "text:70003: bad.");
    }
}

TEST(LineReader, RefusesWhatHasNoLines) {
    const Scratch scratch;
    std::filesystem::resize_file(scratch.file("zeros", ""), 4096 * mebibyte);
    EXPECT_REFUSED(LineReader(scratch.path("zeros"), SIZE_MAX).next(), "not a text file");
    const auto path = scratch.file("long", std::string(17 * mebibyte, '1'));
    EXPECT_REFUSED(LineReader(path, SIZE_MAX).next(), "long:1: the line is longer than 16 MiB");
}

} // namespace
} // namespace radixrank
