#include "core/matrix/table_start.hpp"

#include "core/matrix/table_labels.hpp"

#include <climits>

namespace radixrank {
namespace {

using RowIterator = std::vector<TableRow>::const_iterator;

int filled_cells(const TableRow &row) { return row.numbers() + row.words(); }

bool has_digit(std::string_view cell) {
    return cell.find_first_of("0123456789") != std::string_view::npos;
}

bool cells_count_up(const Cells &cells) {
    std::vector<int> numbers;
    for (const auto cell : cells) {
        if (const auto number = parse_unsigned(cell, INT_MAX))
            numbers.push_back(static_cast<int>(*number));
        else if (!cell.empty() && !is_total_label(cell))
            return false;
    }
    return is_numbering(numbers);
}

// "rank0, rank1, rank2" is no title, whatever its width.
bool has_numbered_words(const TableRow &row) {
    const auto is_numbered = [](auto cell) { return is_word_cell(cell) && has_digit(cell); };
    const auto count = std::count_if(row.cells.begin(), row.cells.end(), is_numbered);
    return count >= 3 && count + 2 >= filled_cells(row);
}

// Whether the rows' first cells are words or distinct whole numbers.
bool may_have_side_labels(RowIterator first, RowIterator end) {
    Cells side;
    for (auto row = first; row != end; ++row)
        if (row->is_numeric())
            side.push_back(row->cells[0]);
    if (std::all_of(side.begin(), side.end(), is_word_cell))
        return true;
    std::sort(side.begin(), side.end());
    const auto is_label = [](auto cell) { return all_digits(cell) || is_total_label(cell); };
    return std::all_of(side.begin(), side.end(), is_label) &&
           std::adjacent_find(side.begin(), side.end()) == side.end();
}

// Empty unless all rows, but for a header, start with one word and a whole number.
std::string_view word_before_labels(RowIterator first, RowIterator end) {
    const std::string_view word = (end - 1)->cells[0];
    const auto starts_so = [&](const TableRow &row) {
        return row.cells.size() > 2 && row.cells[0] == word && all_digits(row.cells[1]);
    };
    const bool names_ranks = is_rank_word(word) || is_sender_word(word);
    return names_ranks && end - first > 2 && std::all_of(first + 1, end, starts_so) ? word : "";
}

// Empty columns are a margin only beside a full one. Else they are ranks that receive nothing.
int margin_of(RowIterator first, RowIterator end) {
    int margin = INT_MAX;
    for (auto row = first; row != end; ++row)
        margin = std::min(margin, row->margin());
    const auto is_full = [&](const TableRow &row) { return row.margin() == margin; };
    return end - first <= 2 || std::all_of(first + 1, end - 1, is_full) ? margin : 0;
}

} // namespace

TableStart TableStart::of(const Table &table) {
    const auto &rows = table.first_rows();
    int width = 0;
    int width_with_empty_cells = 0;
    for (const TableRow &row : rows) {
        if (row.is_numeric()) {
            width = std::max(width, filled_width(row.cells));
            width_with_empty_cells = std::max(width_with_empty_cells, count_of(row.cells));
        }
    }
    // Titles may hold numbers too, as "Run 12" and "Ranks,64,,," do.
    const auto numbers = std::find_if(rows.begin(), rows.end(), [&](const TableRow &row) {
        const bool is_short =
            count_of(row.cells) < width - 1 || (width > 3 && filled_cells(row) <= 2);
        return row.is_numeric() && !(is_short && row.words() > 0);
    });
    if (numbers == rows.end())
        throw Error(printable(table.lines().path()) + ": there is no matrix in this file.",
                    "Give a table with a row for each sender, a list of sender, receiver and "
                    "bytes, or a Matrix Market file.");
    const std::string_view label_word = word_before_labels(numbers, rows.end());
    if (!label_word.empty()) {
        width--;
        width_with_empty_cells--;
    }
    const auto lacks_corner = [&](const TableRow &header, RowIterator below) {
        return filled_width(header.cells) == width - 1 && !header.cells[0].empty() &&
               below != rows.end() && count_of(header.cells) < count_of(below->cells) &&
               may_have_side_labels(below, rows.end());
    };
    const auto fits = [&](const TableRow &header) {
        const int filled = filled_width(header.cells);
        const bool is_wide = filled >= width ||
                             (filled == width - 1 && header.cells.size() >= numbers->cells.size());
        return filled_cells(header) >= std::max(2, filled - 2 - margin_of(numbers, rows.end())) &&
               ((is_wide && filled <= width_with_empty_cells) || lacks_corner(header, numbers));
    };
    auto first = numbers;
    constexpr int most_rows_up = 64; // labelled rows that are blank may lie between
    for (auto row = numbers;
         first == numbers && row != rows.begin() && numbers - row < most_rows_up;)
        if (--row; fits(*row) || has_numbered_words(*row))
            first = row;

    TableStart start{
        .line = first->line, .margin = margin_of(first, rows.end()), .label_word = label_word};
    const TableRow &comment = table.comment();
    const bool may_be_header = has_numbered_words(comment) || cells_count_up(comment.cells);
    if (first != numbers) {
        start.lacks_corner = lacks_corner(*first, numbers);
    } else if (cells_count_up(first->cells) && lacks_corner(*first, first + 1)) {
        start.lacks_corner = true;
    } else if (may_be_header && start.margin == 0 && is_numeric_cell(first->cells[0]) &&
               fits(comment)) {
        start.comment = comment.cells;
        start.lacks_corner = lacks_corner(comment, first);
    }
    // Empty rows right above a table without a header may be ranks that send nothing.
    if (first == rows.begin())
        start.line = 0;
    return start;
}

} // namespace radixrank
