#include "core/base/file.hpp"

#include "unit/helpers.hpp"

namespace radixrank {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

TEST(File, EveryEncodingReadsAsPlainText) {
    for (const auto &bytes : {"a b\n\xc3\xa9"s,
                              "\xef\xbb\xbf"
                              "a b\r\n\xc3\xa9"s,
                              "a\xc2\xa0"
                              "b\r\xc3\xa9"s,
                              "\xff\xfe"
                              "a\0 \0b\0\r\0\n\0\xe9\0"s,
                              "\xfe\xff\0a\0 \0b\0\n\0\xe9"s})
        EXPECT_EQ(plain_text(bytes), "a b\n\xc3\xa9");
    EXPECT_REFUSED(plain_text("\x7f"
                              "ELF\0"s),
                   "not a text file");
}

TEST(File, WhatCannotBeReadIsRefused) {
    const Scratch scratch;
    EXPECT_REFUSED(read_text_file(scratch.path("absent"), mebibyte), "No such file");
    EXPECT_REFUSED(read_text_file(scratch.path(""), mebibyte), "Is a directory");
    EXPECT_REFUSED(read_text_file("/dev/zero", mebibyte), "limit of 1 MiB");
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
