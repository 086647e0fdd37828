// The lines of a text file that may be too long to hold.
#pragma once

#include "core/base/checksum.hpp"
#include "core/base/file.hpp"

#include <optional>

namespace radixrank {

class LineReader {
public:
    // Throws, now or later, if the file cannot be read or is longer than `limit` bytes.
    LineReader(const std::string &path, std::size_t limit) : file_(path, limit) {}

    // The next line of the plain text, which lasts until the next call; nothing at the end.
    std::optional<std::string_view> next();

    // Makes next() give its last line again.
    void put_back();

    // Returns work(), and names the file and the last line in any Error.
    template <class Work>
    auto at_line(Work work) const {
        try {
            return work();
        } catch (const Error &error) {
            throw error.at(file_line(file_.path(), number_));
        }
    }

    // Of the plain text. It reads the rest of the file.
    std::string checksum();

    // Of the last line, from 1.
    std::int64_t number() const { return number_; }

    const InputFile &file() const { return file_; }

private:
    bool read_more_text();

    InputFile file_;
    std::string text_;     // what is read, from the start of a line
    std::size_t last_ = 0; // these two are the starts of lines in text_
    std::size_t next_ = 0;
    std::int64_t number_ = 0;
    Checksum checksum_;
};

} // namespace radixrank
