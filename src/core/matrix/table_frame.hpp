// Which rows and columns of a dense table hold traffic, and which hold labels or totals.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

// One row or column, as far as it is kept while the table streams by.
struct TableLine {
    std::string label; // its first cell
    double first = 0;  // the bytes in that cell; 0 for a word
    double last = 0;   // and in its last cell
    double sum = 0;    // of all its cells
};

struct TableEdges {
    std::vector<TableLine> rows;
    std::vector<TableLine> columns;
    double unit = 1;              // the bytes in a 1
    std::int64_t blank_cells = 0; // with the corner
    bool has_blank_diagonal = true;
    bool has_blank_last_cell = false;
    int empty_columns = 0; // to the right of `columns`, in every row
};

struct TableFrame {
    bool has_top_labels = false;
    bool has_side_labels = false;
    bool has_totals = false;
    bool has_unlabelled_totals = false;
    std::vector<int> rows; // those of traffic, and their labels if they have any
    std::vector<int> columns;
    Words row_labels;
    Words column_labels;
};

// Whether most of these cells are words, or the only words name totals.
bool are_word_labels(const std::vector<TableLine> &lines);

// A square one. Throws if there is none, or there is a doubt. `ranks` may settle one.
TableFrame frame_of(const TableEdges &edges, std::optional<int> ranks);

} // namespace radixrank
