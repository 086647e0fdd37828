// A traffic matrix as a table, the way that spreadsheets and scripts save one.
#pragma once

#include "core/traffic/traffic.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace radixrank {

// Commas, semicolons, tabs or blanks separate the cells. Titles, a header row and a column of
// labels are passed over.
Traffic parse_dense_matrix(std::string_view text, const std::string &path,
                           std::optional<int> ranks);

// An entry of any matrix: a number that is not negative.
double parse_amount(std::string_view text);

// Throws if `wanted` is given and differs.
void check_matrix_size(int ranks, std::optional<int> wanted);

} // namespace radixrank
