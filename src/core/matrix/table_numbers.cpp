#include "core/matrix/table_numbers.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"
#include "core/matrix/matrix.hpp"

namespace radixrank {
namespace {

// With 300 digits, the largest double that a script can print.
constexpr std::size_t longest_number = 400;

// As in 1,234,567.
bool is_grouped(std::string_view digits, char mark) {
    if (digits.find(mark) == std::string_view::npos)
        return false;
    const auto groups = split(digits, {&mark, 1});
    return all_digits(groups[0]) && groups[0].size() <= 3 && groups[0][0] != '0' &&
           std::all_of(groups.begin() + 1, groups.end(),
                       [](auto group) { return group.size() == 3 && all_digits(group); });
}

// As in 1,500 and 1.500.
bool has_unclear_mark(std::string_view number) {
    return number.size() <= 7 && (is_grouped(number, ',') || is_grouped(number, '.'));
}

// The one that it has, or that its thousands separators imply; 0 if it tells nothing.
char decimal_mark_of(std::string_view number) {
    const auto last = number.find_last_of(".,");
    if (last == std::string_view::npos || has_unclear_mark(number))
        return 0;
    if (is_grouped(number, number[last]))
        return number[last] == '.' ? ',' : '.';
    return number.find(number[last]) == last ? number[last] : '\0';
}

struct NumberAndUnit {
    std::string_view number;
    std::optional<double> unit = {};
};

NumberAndUnit without_unit(std::string_view cell) {
    const std::size_t end = cell.find_last_of("0123456789. ") + 1;
    const auto unit = end < cell.size() ? bytes_in_unit(cell.substr(end)) : std::nullopt;
    return {.number = unit ? trim(cell.substr(0, end)) : cell, .unit = unit};
}

} // namespace

bool is_blank_cell(std::string_view cell) {
    return cell.empty() || cell == "-" || cell == "--" || cell == "\u2013" || cell == "\u2014";
}

bool is_numeric_cell(std::string_view cell) {
    if (all_digits(cell))
        return true;
    const auto number = without_unit(cell).number;
    return number.find_first_of("0123456789") != std::string_view::npos &&
           number.find_first_of("eEdD") != 0 &&
           number.find_first_not_of("0123456789+-.,' eEdD") == std::string_view::npos;
}

int numbers_among(const Cells &cells) {
    return static_cast<int>(std::count_if(cells.begin(), cells.end(), is_numeric_cell));
}

int words_among(const Cells &cells) {
    return static_cast<int>(std::count_if(cells.begin(), cells.end(), is_word_cell));
}

void NumberFormat::learn_from(std::string_view cell) {
    if (all_digits(cell) || cell.size() > longest_number || !is_numeric_cell(cell))
        return;
    const char mark = decimal_mark_of(without_unit(cell).number);
    has_decimal_points_ = has_decimal_points_ || mark == '.';
    has_decimal_commas_ = has_decimal_commas_ || mark == ',';
}

double NumberFormat::bytes_in(std::string_view cell) {
    if (const auto whole = parse_unsigned(cell, UINT64_MAX); whole && unit_ == 1)
        return static_cast<double>(*whole);
    if (is_blank_cell(cell))
        return 0;
    if (cell.size() > longest_number)
        throw Error(quote(cell) + " is too long for a number.", "Check that it is the right file.");
    const auto [number, unit] = without_unit(cell);
    const double bytes = number_in(number.empty() ? cell : number) * unit.value_or(unit_);
    if (bytes > largest_amount)
        throw Error(quote(cell) + " is too large.", "Write the bytes sent, from 0 to 1e24.");
    return bytes;
}

double NumberFormat::number_in(std::string_view text) {
    char decimal_mark = decimal_mark_of(text);
    if (has_unclear_mark(text)) {
        // Where commas separate the cells, those within quotes separate thousands.
        const bool is_quoted_comma = separator_ == ',' && is_grouped(text, ',');
        if (has_decimal_points_ == has_decimal_commas_ && (has_decimal_commas_ || !is_quoted_comma))
            throw Error(quote(text) + " may hold a decimal mark or a thousands separator.",
                        "Save the numbers without thousands separators, and as whole bytes.");
        decimal_mark = has_decimal_commas_ ? ',' : '.';
    }
    has_decimal_points_ = has_decimal_points_ || decimal_mark == '.';
    has_decimal_commas_ = has_decimal_commas_ || decimal_mark == ',';
    const auto whole = text.substr(0, text.find(decimal_mark));
    std::string plain(whole);
    for (const char mark : {',', '.', ' ', '\''})
        if (is_grouped(whole, mark))
            plain = replaced(plain, {&mark, 1}, "");
    if (whole.size() < text.size())
        plain.append(".").append(text.substr(whole.size() + 1));
    const auto value = parse_number(plain);
    if (value && *value >= 0 && *value <= largest_amount)
        return *value;
    return parse_amount(value ? std::string_view(plain) : text);
}

} // namespace radixrank
