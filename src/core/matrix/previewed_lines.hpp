// The lines of a file whose start can be looked at first, to tell what kind of file it is.
#pragma once

#include "core/base/line_reader.hpp"

namespace radixrank {

class PreviewedLines {
public:
    // The preview holds about 1 MiB of the lines that are left.
    explicit PreviewedLines(LineReader &lines);

    const Words &preview() const { return preview_; }
    const std::string &path() const { return lines_.file().path(); }

    // "PATH:LINE" of a line of the preview.
    std::string place_of(std::size_t index) const;

    // And of the line that each_from is visiting.
    std::string place() const { return place_of(visited_); }

    // Calls visit(line) from the preview's line `first` to the end of the file, and names the file
    // and the line in any Error. It can be repeated only if all is previewed.
    void each_from(std::size_t first, const std::function<void(std::string_view)> &visit);

private:
    LineReader &lines_;
    std::int64_t lines_before_;
    Words preview_;
    std::size_t visited_ = 0;
    bool is_all_previewed_ = false;
};

} // namespace radixrank
