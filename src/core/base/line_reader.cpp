#include "core/base/line_reader.hpp"

namespace radixrank {
namespace {

constexpr std::size_t longest_line = 16 * mebibyte;

// What tells plain_text the encoding of a later piece of the same file.
std::string byte_order_mark_of(std::string_view bytes) {
    const bool is_utf16 = starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff");
    return is_utf16 ? std::string(bytes.substr(0, 2)) : "\xef\xbb\xbf";
}

} // namespace

std::optional<std::string_view> LineReader::next() {
    if (next_ >= text_.size() && !read_more_lines())
        return std::nullopt;
    last_ = next_;
    const std::size_t end = std::min(text_.find('\n', last_), text_.size());
    next_ = end + 1;
    number_++;
    return std::string_view(text_).substr(last_, end - last_);
}

void LineReader::put_back() {
    next_ = last_;
    number_--;
}

std::string LineReader::checksum() {
    while (read_more_lines())
        continue;
    return checksum_.decimal();
}

bool LineReader::read_more_lines() {
    std::size_t end = 0;
    while (end == 0 && raw_.size() <= longest_line) {
        const std::size_t seen = raw_.size();
        if (!file_.append_block(raw_))
            break;
        end = end_of_whole_lines(seen);
    }
    const std::size_t length = end > 0 ? end : raw_.size();
    text_ =
        from_source(printable(file_.path()), [&] { return plain_text(raw_.substr(0, length)); });
    if (end == 0 && length > longest_line)
        throw Error(file_line(file_.path(), number_ + 1) + ": the line is longer than " +
                        std::to_string(longest_line / mebibyte) + " MiB.",
                    "Check that it is the right file.");
    raw_ = byte_order_mark_of(raw_) + raw_.substr(length);
    next_ = 0;
    checksum_.add(text_);
    return !text_.empty();
}

// 0 if no line ends near or after `from`. A last "\r" does not count, since "\n" may follow.
std::size_t LineReader::end_of_whole_lines(std::size_t from) const {
    const std::string mark = byte_order_mark_of(raw_);
    const std::size_t width = mark.size() == 2 ? 2 : 1;
    const auto character = [&](char c) {
        return width == 1          ? std::string{c}
               : mark[0] == '\xff' ? std::string{c, 0}
                                   : std::string{0, c};
    };
    const std::string line_feed = character('\n');
    const std::string carriage_return = character('\r');
    const std::size_t whole = raw_.size() / width * width;
    for (std::size_t end = whole; end >= width && end + width > from; end -= width) {
        const auto last = std::string_view(raw_).substr(end - width, width);
        if (last == line_feed || (last == carriage_return && end < whole))
            return end;
    }
    return 0;
}

} // namespace radixrank
