// What the labels of a table's rows and columns say about ranks.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

constexpr std::size_t longest_label = 1000;

// Its runs of letters and of digits, in lower case: "src", "rank" and "07" for "src_Rank07".
Words parts_of_label(std::string_view label);

bool has_digit(std::string_view label);

// In any letter case: "rank", "P"; "from", "src"; "to", "target".
bool is_rank_word(std::string_view word);
bool is_sender_word(std::string_view word);
bool is_receiver_word(std::string_view word);

// "Total", "row sums", "All", "mean": a row or column that is worked out from the others.
bool is_total_label(std::string_view label);

// The 7 of "7", "7.0", "rank 7", "to 7" or "node1:rank7". It is at most INT_MAX.
std::optional<int> rank_in(std::string_view label);

// The unit that a heading such as "Traffic (MB)" or "size_kb" names; empty if there is none.
std::string unit_named_in(std::string_view heading);

struct LabelledRanks {
    std::vector<int> of_rows;
    std::vector<int> of_columns;
};

// For a table of `size` rows and columns. Either list is empty if there are no such labels. Throws
// if they leave a doubt.
LabelledRanks ranks_from_labels(const Words &rows, const Words &columns, int size);

} // namespace radixrank
