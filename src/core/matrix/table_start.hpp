// Where a dense table starts in its file: below any titles, and right of any empty columns.
#pragma once

#include "core/matrix/table.hpp"

namespace radixrank {

struct TableStart {
    // Throws if the preview has no numbers.
    static TableStart of(const Table &table);

    std::size_t line = 0;      // of the header, or else of the first row
    int margin = 0;            // empty columns on the left
    bool lacks_corner = false; // the header starts with the first column's label, as R's does
    std::string_view label_word = {}; // a cell before each row's label, as in "Rank 0 5 7"
    Cells comment = {};               // the header, if it is in a comment
};

} // namespace radixrank
