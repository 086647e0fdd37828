// A traffic matrix as a square table, the way that spreadsheets and scripts save one.
#pragma once

#include "core/matrix/matrix.hpp"
#include "core/matrix/table.hpp"

namespace radixrank {

// Titles and totals are left out, and labels put the cells at their ranks.
Matrix read_dense_matrix(Table &table, std::optional<int> ranks);

} // namespace radixrank
