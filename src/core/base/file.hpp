// All reading and writing of users' files.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace radixrank {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

// Text as editors save it, made plain: no byte order mark, UTF-16 as UTF-8, "\n" at line ends and
// ordinary spaces for no-break ones. Throws if the bytes are not text.
std::string plain_text(std::string bytes);

// plain_text of a file. Throws if it cannot be read or is longer than `limit` bytes.
std::string read_text_file(const std::string &path, std::size_t limit);

// Readers see the old file or the whole new one. A device or a pipe is written in place.
void write_file(const std::string &path, std::string_view content);

// With its parents. Throws unless the folder then exists.
void make_folder(const std::string &path);

// "PATH:LINE", for Error::at.
std::string file_line(const std::string &path, int line);

} // namespace radixrank
