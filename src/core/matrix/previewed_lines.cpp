#include "core/matrix/previewed_lines.hpp"

namespace radixrank {

PreviewedLines::PreviewedLines(LineReader &lines) : lines_(lines), lines_before_(lines.number()) {
    // A title, a header and two rows, however long they are.
    constexpr std::size_t fewest_lines = 4;
    for (std::size_t bytes = 0; bytes < mebibyte || preview_.size() < fewest_lines;) {
        const auto line = lines.next();
        is_all_previewed_ = !line;
        if (!line)
            return;
        preview_.emplace_back(*line);
        bytes += line->size() + sizeof(std::string);
    }
}

std::string PreviewedLines::place_of(std::size_t index) const {
    return file_line(path(), lines_before_ + 1 + static_cast<std::int64_t>(index));
}

void PreviewedLines::each_from(std::size_t first,
                               const std::function<void(std::string_view)> &visit) {
    for (visited_ = first;; visited_++) {
        const auto line = visited_ < preview_.size()
                              ? std::optional<std::string_view>(preview_[visited_])
                          : is_all_previewed_ ? std::nullopt
                                              : lines_.next();
        if (!line)
            return;
        try {
            visit(*line);
        } catch (const Error &error) {
            throw error.at(place());
        }
    }
}

} // namespace radixrank
