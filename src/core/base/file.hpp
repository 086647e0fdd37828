// All reading and writing of users' files.
#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"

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

// It leaves alone a link, a device, and the file behind standard output or error.
void remove_plain_file(const char *path) noexcept;

// Files that replace their old versions only once all of them are on disk.
class StagedFiles {
public:
    StagedFiles() = default;
    StagedFiles(const StagedFiles &) = delete;
    StagedFiles &operator=(const StagedFiles &) = delete;
    ~StagedFiles();

    void write(const std::string &path, std::string_view content);
    void commit();

private:
    std::vector<std::pair<std::string, std::string>> drafts_; // with their paths to come
};

// With its parents. Throws unless the folder then exists.
void make_folder(const std::string &path);

// "PATH:LINE", for Error::at.
std::string file_line(const std::string &path, int line);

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
