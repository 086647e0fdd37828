// A text file of rows and cells: what separates them, and what its first rows hold.
#pragma once

#include "core/matrix/previewed_lines.hpp"
#include "core/matrix/table_numbers.hpp"

namespace radixrank {

using Cells = std::vector<std::string_view>;

// A square table with more would not fit in a matrix file.
constexpr int most_cells_in_a_row = 32768;

// Up to the last cell that is not empty.
int filled_width(const Cells &cells);

struct TableRow {
    int numbers() const;
    int words() const;
    int margin() const; // the empty cells that it starts with

    // It has numbers, and no more words than numbers beside a label.
    bool is_numeric() const;

    Cells cells;
    std::size_t line = 0; // its index in the preview
};

class Table {
public:
    explicit Table(PreviewedLines &lines);

    // Those of the preview that are not empty.
    const std::vector<TableRow> &first_rows() const { return first_rows_; }

    // The last comment above them, where numpy and gnuplot have a header. It may have no cells.
    const TableRow &comment() const { return comment_; }

    // Having learnt from the preview's rows from `first_line` on, and from the titles above it.
    NumberFormat number_format(std::size_t first_line, Words &notes) const;

    // Calls visit(cells) for the rows from the preview's line `first_line` to the end of the file.
    // Blank lines, comments and rules are passed over, but not rows of empty cells.
    void each_row(std::size_t first_line, const std::function<void(Cells &)> &visit);

    PreviewedLines &lines() const { return lines_; }
    char separator() const { return separator_; }

private:
    PreviewedLines &lines_;
    char separator_;
    std::vector<TableRow> first_rows_;
    TableRow comment_;
};

// The unit that a heading such as "Traffic (MB)" or "size_kb" names; empty if there is none.
std::string unit_named_in(std::string_view heading);

} // namespace radixrank
