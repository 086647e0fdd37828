// What the labels of a table's rows and columns say about ranks.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

constexpr std::size_t longest_label = 1000;

// Its runs of letters and of digits: "src", "Rank" and "07" for "src_Rank07".
std::vector<std::string_view> parts_of_label(std::string_view label);

// In any letter case: "rank", "P"; "from", "src"; "to", "target".
bool is_rank_word(std::string_view word);
bool is_sender_word(std::string_view word);
bool is_receiver_word(std::string_view word);

// "Total", "row sums", "All", "mean": a row or column that is worked out from the others.
bool is_total_label(std::string_view label);

// Whether they are 0 to N - 1, or 1 to N, in any order.
bool is_numbering(const std::vector<int> &numbers);

struct LabelledRanks {
    std::vector<int> of_rows;
    std::vector<int> of_columns;
    Words notes = {};
};

// For a table of `size` rows and columns. Either list is empty if there are no such labels. Throws
// if they leave a doubt.
LabelledRanks ranks_from_labels(const Words &rows, const Words &columns, int size);

// Throws if a rank has a row and no column, or the other way round.
void check_same_ranks(const Words &rows, const Words &columns);

// Whether a corner such as "to \ from", or labels such as "to 3" and "from 3", say so.
bool has_receivers_in_rows(std::string_view corner, const Words &rows, const Words &columns);

} // namespace radixrank
