// Traffic as a table with a row for each pair: sender, receiver and bytes.
#pragma once

#include "core/matrix/matrix.hpp"
#include "core/matrix/table.hpp"

namespace radixrank {

struct PairColumns {
    // Nothing unless a header says that the table is a list. Throws if it leaves a doubt.
    static std::optional<PairColumns> from_header(const Table &table);

    // The first three, if the table has just three.
    static std::optional<PairColumns> by_position(const Table &table);

    int sender = 0;
    int receiver = 1;
    int bytes = 2;
    Cells header = {};          // empty if it names no columns
    std::size_t first_line = 0; // of the pairs, in the preview
};

// Repeated pairs add up. If `ranks` is given, some of them may be absent.
Matrix read_pair_list(Table &table, const PairColumns &columns, std::optional<int> ranks);

} // namespace radixrank
