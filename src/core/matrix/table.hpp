// A text file of rows and cells: what separates them, and where they start below any titles.
#pragma once

#include "core/matrix/previewed_lines.hpp"
#include "core/matrix/table_numbers.hpp"

namespace radixrank {

// Up to the last cell that is not empty.
int filled_width(const Cells &cells);

class Table {
public:
    // Throws if the preview has no rows.
    explicit Table(PreviewedLines &lines);

    // Those of the preview that are not empty, from the header or else the first row of numbers.
    const std::vector<Cells> &first_rows() const { return rows_; }

    // The last comment above them, where numpy and gnuplot have a header. It may have no cells.
    const Cells &comment() const { return comment_; }

    // The lines above the first row, but for comments.
    Cells titles() const;

    // The greatest filled width of the preview's later rows of numbers.
    int width() const { return width_; }

    // Whether a header starts with the first column's label, as R and pandas print theirs.
    bool lacks_corner(const Cells &header, const Cells &below) const;

    // Calls visit(cells) for each row from the first. Blank lines, comments and rules are passed
    // over, but not rows of empty cells.
    void each_row(const std::function<void(Cells &)> &visit);

    PreviewedLines &lines() const { return lines_; }
    char separator() const { return separator_; }

    // The empty columns on the left, which are taken off every row.
    int margin() const { return margin_; }

private:
    void measure_rows();
    bool is_title(const Cells &row, const Cells &below) const;

    PreviewedLines &lines_;
    char separator_;
    std::vector<Cells> rows_;
    Cells comment_;
    int start_ = 0; // a line of the preview
    bool has_titles_ = false;
    int margin_ = 0;
    int width_ = 0;
};

} // namespace radixrank
