// All reading and writing of users' files.
#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace radixrank {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

// "cannot VERB PATH", for the cause in errno. A full disk is a DiskFull, with a cure of its own.
[[noreturn]] void throw_file_error(const std::string &verb, const std::string &path,
                                   const std::string &cure);

// An open file, which it closes.
class Descriptor {
public:
    Descriptor(const std::string &path, int flags);
    explicit Descriptor(int taken) : fd_(taken) {}
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;
    ~Descriptor();

    int fd() const { return fd_; }
    bool write(std::string_view content) const;

private:
    int fd_;
};

// A file's bytes, a block at a time. Throws if it cannot be read or is longer than `limit` bytes.
class InputFile {
public:
    InputFile(const std::string &path, std::size_t limit);

    // False at the end.
    bool append_block(std::string &bytes);

    // The same for text as editors save it, made plain: no byte order mark, UTF-16 as UTF-8, "\n"
    // at line ends and ordinary spaces for no-break ones. Throws if the bytes are not text.
    bool append_text(std::string &text);

    const std::string &path() const { return path_; }

    // Its length, or for a pipe, the limit.
    std::size_t most_bytes() const { return length_ > 0 ? length_ : limit_; }

private:
    void check_length(std::size_t length) const;

    std::string path_;
    std::size_t limit_;
    Descriptor file_;
    std::size_t length_ = 0; // if it is known
    std::size_t read_ = 0;
    std::string utf16_mark_; // empty for any other text
    std::string utf16_rest_; // a block may end within a character,
    std::string text_rest_;  // or between "\r" and "\n"
};

// The plain text of a file. Throws if it cannot be read or is longer than `limit` bytes.
std::string read_text_file(const std::string &path, std::size_t limit);

// A file such as those of /proc and /sys, byte for byte. Empty if it cannot be read.
std::string read_system_file(const std::string &path);

// A text too long to hold is written by a function that hands it to a sink in pieces.
using TextSink = std::function<void(std::string_view)>;
using TextWriter = std::function<void(const TextSink &)>;

// Readers see the old file or the whole new one. A device or a pipe is written in place.
void write_file(const std::string &path, std::string_view content);
void write_file(const std::string &path, const TextWriter &writer);

// It leaves alone a link, a device, and the file behind standard output or error.
void remove_plain_file(const char *path) noexcept;

void rename_file(const std::string &from, const std::string &to);

// In no order, and without those that start with a dot. Nothing if it cannot be read as a folder.
std::optional<std::vector<std::string>> names_in_folder(const std::string &path);

// Sorted, and with those. Throws unless it can be read to its end.
std::vector<std::string> all_names_in(const std::string &folder);

// With its parents. Throws unless the folder then exists.
void make_folder(const std::string &path);

// "PATH:LINE", for Error::at.
std::string file_line(const std::string &path, std::int64_t line);

// Calls visit(line, number) for each line, and names the file and the line in any Error.
template <class Visit>
void each_line(std::string_view text, const std::string &path, Visit visit) {
    for (int number = 1; !text.empty(); number++) {
        try {
            visit(take(text, "\n"), number);
        } catch (const Error &error) {
            throw error.at(file_line(path, number));
        }
    }
}

} // namespace radixrank
