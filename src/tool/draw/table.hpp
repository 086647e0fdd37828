// Rows of text, for a terminal or as CSV.
#pragma once

#include "core/base/json.hpp"

namespace radixrank {

using Row = std::vector<std::string>;

// The first row is the heading. Columns of numbers are set flush right.
std::string aligned(const std::vector<Row> &rows);

// Text that a spreadsheet would take for a formula gets a leading apostrophe.
std::string to_csv(const std::vector<Row> &rows);

// Of flat objects, with the fields of `model` as its heading. Null is an empty cell.
std::string to_csv(const Json &model, const std::vector<Json> &objects);

// "1,234,567.8" for "1234567.8". Any other text stays as it is.
std::string with_commas(std::string number);

// One paragraph, in lines that fit a terminal. It starts in the column `indent`, as do its later
// lines.
std::string wrapped(std::string_view text, std::size_t indent = 0);

} // namespace radixrank
