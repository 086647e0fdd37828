// Traffic as a table with a row for each pair: sender, receiver and bytes.
#pragma once

#include "core/matrix/matrix.hpp"
#include "core/matrix/table.hpp"

namespace radixrank {

// Nothing if the table is no list. Repeated pairs add up, and ranks may be absent.
std::optional<Matrix> read_pair_list(Table &table, std::optional<int> ranks);

} // namespace radixrank
