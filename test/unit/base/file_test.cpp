#include "core/base/file.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

std::string text_from(const std::string &bytes) {
    const Scratch scratch;
    return read_text_file(scratch.file("text", bytes), mebibyte);
}

std::string bytes_of_utf16(const std::u16string &text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : u"\ufeff" + text)
        for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
            bytes += static_cast<char>(unit >> shift);
    return bytes;
}

TEST(File, EveryEncodingReadsAsPlainText) {
    const std::u16string wide = u"a b\r\n\u00e9\U0001F600";
    for (const auto &bytes :
         {"a b\n\u00e9\U0001F600"s, "\ufeffa b\r\n\u00e9\U0001F600"s, "a\u00a0b\r\u00e9\U0001F600"s,
          "a\u202fb\n\u00e9\U0001F600"s, bytes_of_utf16(wide, false), bytes_of_utf16(wide, true)})
        EXPECT_EQ(text_from(bytes), "a b\n\u00e9\U0001F600");
    EXPECT_EQ(text_from("caf\xe9\r"), "caf\xe9\n");
    EXPECT_REFUSED(text_from("ELF\0"s), "text: this is not a text file");
    EXPECT_REFUSED(text_from(bytes_of_utf16({0xd800, 'a'}, false)), "not a text file");
}

TEST(File, ABlockMayEndWithinACharacter) {
    constexpr std::size_t block = std::size_t{64} * 1024;
    for (std::size_t back = 1; back < 8; back++) {
        const std::string start(block - back, 'a');
        EXPECT_TRUE(text_from(start + "\u202f\u00a0\r\n") == start + "  \n") << back;
        const std::size_t units = block / 2 - back;
        EXPECT_TRUE(text_from(bytes_of_utf16(std::u16string(units, 'a') + u"\U0001F600\r\n",
                                             false)) == std::string(units, 'a') + "\U0001F600\n")
            << back;
    }
}

TEST(File, WhatCannotBeReadIsRefused) {
    const Scratch scratch;
    EXPECT_REFUSED(read_text_file(scratch.path("absent"), mebibyte), "No such file");
    EXPECT_REFUSED(read_text_file(scratch.path(""), mebibyte), "Is a directory");
    const auto read_bytes = [](InputFile file) {
        for (std::string bytes; file.append_block(bytes);)
            bytes.clear();
    };
    EXPECT_REFUSED(read_bytes(InputFile("/dev/zero", mebibyte)), "limit of 1 MiB");
    fs::resize_file(scratch.file("large", ""), mebibyte + 1);
    EXPECT_REFUSED(read_text_file(scratch.path("large"), mebibyte), "limit of 1 MiB");
}

TEST(File, WritingReplacesTheFileRatherThanItsBytes) {
    const Scratch scratch;
    const auto path = scratch.file("out", "old");
    fs::create_hard_link(path, scratch.path("reader"));
    fs::create_symlink(path, scratch.path("link"));
    write_file(scratch.path("link"), "new");
    EXPECT_EQ(read_text_file(path, mebibyte), "new");
    EXPECT_EQ(read_text_file(scratch.path("reader"), mebibyte), "old");
    EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path("")), {}), 3);
}

TEST(File, AWriterThatFailsLeavesTheOldFile) {
    const Scratch scratch;
    const auto path = scratch.file("out", "old");
    const auto writer = [](const TextSink &sink) {
        sink("half");
        throw Error("the writer failed.", "");
    };
    EXPECT_REFUSED(write_file(path, writer), "the writer failed");
    EXPECT_EQ(read_text_file(path, mebibyte), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path("")), {}), 1);
}

TEST(File, WriteFailuresAreReported) {
    const Scratch scratch;
    EXPECT_REFUSED(write_file(scratch.path("absent/out"), "x"), "No such file");
    EXPECT_REFUSED(write_file(scratch.path(""), "x"), "Is a directory");
}

} // namespace
} // namespace radixrank
