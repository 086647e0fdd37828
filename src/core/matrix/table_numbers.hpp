// The amounts in a table's cells, with the marks and units that spreadsheets give them.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

using Cells = std::vector<std::string_view>;

// Empty, or a dash.
bool is_blank_cell(std::string_view cell);

// Whether it is meant as a number. It may still be a bad one.
bool is_numeric_cell(std::string_view cell);

inline bool is_word_cell(std::string_view cell) {
    return !is_blank_cell(cell) && !is_numeric_cell(cell);
}

int numbers_among(const Cells &cells);
int words_among(const Cells &cells);

// 1.500 and 1,500 are 1.5 in one country and 1500 in another. A table's other numbers, such as 0.25
// or 1.234.567, tell which.
class NumberFormat {
public:
    explicit NumberFormat(char separator = ' ') : separator_(separator) {}

    void learn_from(std::string_view cell);

    // Of the numbers that have no unit of their own.
    void set_unit(double bytes) { unit_ = bytes; }

    // 0 for a blank cell. Throws if it is no amount, or could be either of two.
    double bytes_in(std::string_view cell);

private:
    double number_in(std::string_view text);

    char separator_;
    double unit_ = 1;
    bool has_decimal_points_ = false;
    bool has_decimal_commas_ = false;
};

} // namespace radixrank
