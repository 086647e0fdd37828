#include "core/base/line_reader.hpp"

namespace radixrank {
namespace {

constexpr std::size_t longest_line = 16 * mebibyte;

} // namespace

std::optional<std::string_view> LineReader::next() {
    std::size_t end = text_.find('\n', next_);
    while (end == std::string::npos) {
        text_.erase(0, std::exchange(next_, 0));
        const std::size_t seen = text_.size();
        if (seen > longest_line)
            throw Error(file_line(file_.path(), number_ + 1) + ": the line is longer than " +
                            std::to_string(longest_line / mebibyte) + " MiB.",
                        "Check that it is the right file.");
        const bool has_more = read_more_text();
        if (!has_more && text_.empty())
            return std::nullopt;
        end = std::min(text_.find('\n', seen), has_more ? std::string::npos : text_.size());
    }
    last_ = next_;
    next_ = end + 1;
    number_++;
    return std::string_view(text_).substr(last_, end - last_);
}

void LineReader::put_back() {
    next_ = last_;
    number_--;
}

std::string LineReader::checksum() {
    while (read_more_text())
        text_.clear();
    return checksum_.decimal();
}

bool LineReader::read_more_text() {
    const std::size_t seen = text_.size();
    const bool has_more = file_.append_text(text_);
    checksum_.add(std::string_view(text_).substr(seen));
    return has_more;
}

} // namespace radixrank
