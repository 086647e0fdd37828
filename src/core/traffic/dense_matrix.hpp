// A traffic matrix as a table, the way that spreadsheets and scripts save one.
#pragma once

#include "core/base/line_reader.hpp"
#include "core/traffic/traffic.hpp"

namespace radixrank {

// Commas, semicolons, tabs or blanks separate the cells. Titles, a header row and a column of
// labels are passed over.
Traffic read_dense_matrix(LineReader &lines, std::optional<int> ranks);

constexpr double largest_amount = 1e24;

// An entry of any matrix: a number from 0 to largest_amount.
double parse_amount(std::string_view text);

// Throws if `wanted` is given and differs.
void check_matrix_size(int ranks, std::optional<int> wanted);

} // namespace radixrank
