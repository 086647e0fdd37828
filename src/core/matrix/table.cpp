#include "core/matrix/table.hpp"

#include "core/base/quantity.hpp"
#include "core/matrix/table_labels.hpp"

#include <map>

namespace radixrank {
namespace {

// A square table with more would not fit in a matrix file.
constexpr int most_cells_in_a_row = 32768;

int filled_cells(const Cells &cells) { return numbers_among(cells) + words_among(cells); }

// Not so a spreadsheet's #N/A or #DIV/0!.
bool is_comment_line(std::string_view line) {
    const auto word = line.substr(0, line.find_first_of(",;\t "));
    const bool failed_cell =
        word == "#N/A" || (word.size() > 1 && (word.back() == '!' || word.back() == '?'));
    return starts_with(line, "%") || (starts_with(line, "#") && !failed_cell);
}

// Excel's "sep=;".
std::optional<char> stated_separator(std::string_view line) {
    if (starts_with(line, "\""))
        line.remove_prefix(1);
    return line.size() > 4 && lower(line.substr(0, 4)) == "sep=" ? std::optional(line[4])
                                                                 : std::nullopt;
}

// The rules and fences of Markdown and of SQL clients are no rows.
bool holds_a_row(std::string_view line) {
    const auto text = trim(line);
    const auto has = [&](const char *part) { return text.find(part) != std::string_view::npos; };
    const bool is_rule = text.find_first_not_of("-=+:| ") == std::string_view::npos &&
                         (has("---") || has("===") || has(":-") || has("-:") || has("-|-"));
    const bool has_tabs = line.find('\t') != std::string_view::npos;
    return (!text.empty() || has_tabs) && !is_rule && !is_comment_line(text) &&
           !starts_with(text, "```") && !stated_separator(line);
}

// Python and JSON put each row in brackets.
std::string_view without_brackets(std::string_view line) {
    const auto text = trim(line);
    if (!starts_with(text, "[") && text != "]")
        return line;
    const std::size_t first = std::min(text.find_first_not_of("[ "), text.size());
    const std::size_t end = std::min(text.find(']'), text.size());
    const bool is_whole_row = text.find_first_not_of("], ", end) == std::string_view::npos;
    return is_whole_row ? text.substr(first, end - first) : line;
}

std::string_view unquoted_cell(std::string_view cell) {
    if (all_digits(cell))
        return cell;
    cell = trim(cell);
    for (const char mark : {'"', '\'', '*', '*', '`'})
        if (cell.size() >= 2 && cell.front() == mark && cell.back() == mark)
            cell = trim(cell.substr(1, cell.size() - 2));
    return cell;
}

// Between blanks, "12 kB" and "Rank 3" are each one cell.
void join_split_cells(std::string_view line, Cells &cells) {
    Cells joined;
    for (const auto cell : cells) {
        const auto last = joined.empty() ? std::string_view() : joined.back();
        if (is_numeric_cell(last) ? is_word_cell(cell) && bytes_in_unit(cell)
                                  : is_rank_word(last) && rank_in(cell))
            joined.back() = line.substr(last.begin() - line.begin(), cell.end() - last.begin());
        else
            joined.push_back(cell);
    }
    cells = std::move(joined);
}

// No library that we link reads CSV, and a strict reader would not take runs of blanks.
void split_row(std::string_view line, char separator, Cells &cells) {
    cells.clear();
    line = without_brackets(separator == ' ' ? trim(line) : line);
    bool quoted = false;
    for (std::size_t start = 0, i = 0; i <= line.size() && !line.empty(); i++) {
        quoted = i < line.size() && quoted != (line[i] == '"');
        if (i < line.size() && (line[i] != separator || quoted))
            continue;
        if (i > start || separator != ' ')
            cells.push_back(unquoted_cell(line.substr(start, i - start)));
        if (count_of(cells) > most_cells_in_a_row)
            throw Error("this row has more than " + std::to_string(most_cells_in_a_row) + " cells.",
                        "Give so many ranks as a list of sender, receiver and bytes.");
        start = i + 1;
    }
    if (separator == ' ' && line.find_first_not_of("0123456789 .") != std::string_view::npos)
        join_split_cells(line, cells);
}

Cells cells_of_line(const PreviewedLines &lines, std::size_t index, char separator) {
    const std::string_view line = lines.preview()[index];
    const auto text = is_comment_line(trim(line)) ? trim(line).substr(1) : line;
    Cells cells;
    from_source(lines.place_of(index), [&] { split_row(text, separator, cells); });
    return cells;
}

// The first of these that makes two cells of the line. Commas and blanks may be within numbers.
char separator_of_line(const PreviewedLines &lines, std::size_t index) {
    for (const char separator : {';', '\t', '|', ','}) {
        const Cells cells = cells_of_line(lines, index, separator);
        const bool only_indents = separator == '\t' && filled_cells(cells) == 1 &&
                                  lines.preview()[index].find_first_of(",| ") != std::string::npos;
        if (cells.size() > 1 && !only_indents)
            return separator;
    }
    return ' ';
}

// The one that parts the most numbers in the preview's last rows, which are not titles.
char separator_in(const PreviewedLines &lines) {
    const Words &preview = lines.preview();
    for (const auto &line : preview)
        if (const auto stated = stated_separator(line))
            return *stated;
    std::map<char, int> votes = {{' ', 0}};
    for (std::size_t i = preview.size(), rows = 0; i-- > 0 && rows < 16;) {
        if (!holds_a_row(preview[i]))
            continue;
        const char separator = separator_of_line(lines, i);
        if (const Cells cells = cells_of_line(lines, i, separator); numbers_among(cells) > 0) {
            votes[separator] += count_of(cells) - words_among(cells);
            rows++;
        }
    }
    const auto has_fewer = [](const auto &a, const auto &b) { return a.second < b.second; };
    return std::max_element(votes.rbegin(), votes.rend(), has_fewer)->first;
}

int leading_empty_cells(const Cells &cells) {
    const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
    return static_cast<int>(std::find_if(cells.begin(), cells.end(), is_filled) - cells.begin());
}

void remove_margin(Cells &cells, int margin) {
    if (leading_empty_cells(cells) < std::min(margin, count_of(cells)))
        throw Error("this row starts left of those above it.",
                    "Give each row a number for each rank, 0 included.");
    cells.erase(cells.begin(), cells.begin() + std::min(margin, count_of(cells)));
}

} // namespace

int filled_width(const Cells &cells) {
    int width = count_of(cells);
    while (width > 0 && cells[width - 1].empty())
        width--;
    return width;
}

Table::Table(PreviewedLines &lines) : lines_(lines), separator_(separator_in(lines)) {
    std::vector<int> line_of_row;
    for (int i = 0; i < count_of(lines.preview()); i++) {
        if (!holds_a_row(lines.preview()[i]))
            continue;
        if (Cells cells = cells_of_line(lines, i, separator_); filled_width(cells) > 0) {
            rows_.push_back(std::move(cells));
            line_of_row.push_back(i);
        }
    }
    measure_rows();
    const int last = count_of(rows_) - 1;
    int titles = 0;
    while (titles <= last && is_title(rows_[titles], rows_[std::min(titles + 1, last)]))
        titles++;
    if (width_ == 0 || titles > last)
        throw Error(printable(lines.path()) + ": there is no matrix in this file.",
                    "Give a table with a row for each sender, a list of sender, receiver and "
                    "bytes, or a Matrix Market file.");
    rows_.erase(rows_.begin(), rows_.begin() + titles);
    start_ = line_of_row[titles];
    has_titles_ = titles > 0;
    for (int i = 0; i < start_; i++)
        if (is_comment_line(trim(lines.preview()[i])))
            comment_ = cells_of_line(lines, i, separator_of_line(lines, i));
    // Empty columns are a margin only beside a full one. Else they are ranks that receive nothing.
    const auto starts_at_margin = [&](const Cells &row) {
        return leading_empty_cells(row) == margin_;
    };
    if (leading_empty_cells(rows_[0]) < margin_ ||
        !std::all_of(rows_.begin() + 1, rows_.end(), starts_at_margin))
        margin_ = 0;
    width_ -= margin_;
    for (Cells &row : rows_)
        remove_margin(row, margin_);
}

Cells Table::titles() const {
    Cells lines;
    std::copy_if(lines_.preview().begin(), lines_.preview().begin() + start_,
                 std::back_inserter(lines), holds_a_row);
    return lines;
}

// Titles may hold numbers too, but they are not in the later half.
void Table::measure_rows() {
    auto later = (std::count_if(rows_.begin(), rows_.end(), numbers_among) + 1) / 2;
    margin_ = most_cells_in_a_row;
    for (auto row = rows_.rbegin(); later > 0; ++row) {
        if (numbers_among(*row) > 0) {
            margin_ = std::min(margin_, leading_empty_cells(*row));
            width_ = std::max(width_, filled_width(*row));
            later--;
        }
    }
}

bool Table::is_title(const Cells &row, const Cells &below) const {
    const auto count = [&](auto test) { return std::count_if(row.begin(), row.end(), test); };
    const auto prose = count(
        [](auto cell) { return is_word_cell(cell) && !has_digit(cell) && !is_total_label(cell); });
    // Labels of ranks are never passed over, since they may put the cells in another order.
    if (count([](auto cell) { return is_word_cell(cell) && rank_in(cell); }) > 2 ||
        (count(is_sender_word) > 0 && count(is_receiver_word) > 0 &&
         numbers_among(row) >= std::max(width_ - 1, 3)))
        return false;
    const bool is_sentence = separator_ == ' ' && prose > 1 && numbers_among(row) > 0;
    if (is_sentence || (row.size() == 1 && width_ > 1))
        return true;
    // A label and its row, which "Ranks,64" is too short for.
    const int first = leading_empty_cells(row);
    const bool is_labelled_row = rank_in(row[first])
                                     ? numbers_among(row) > 0
                                     : words_among(row) == 1 && filled_width(row) > first + 2;
    if (words_among(row) == 0 || is_labelled_row)
        return false;
    const bool is_above_header =
        numbers_among(below) == 0 && words_among(below) >= std::max(2, width_ - margin_ - 1);
    if (prose > 0 && is_above_header)
        return true;
    const bool heads_pairs = count(is_sender_word) == 1 && count(is_receiver_word) == 1 &&
                             (separator_ == ' ' ? width_ == 3 : rank_in(below[0]).has_value());
    // A header has a label over each column of numbers, and perhaps a corner.
    const int empty_corner = first == margin_ + 1 ? 1 : 0;
    const bool heads_columns = filled_cells(row) + empty_corner >= width_ - margin_ &&
                               filled_width(row) <= std::max(width_, count_of(below));
    return !heads_columns && !lacks_corner(row, below) && !heads_pairs;
}

bool Table::lacks_corner(const Cells &header, const Cells &below) const {
    const auto end = header.begin() + filled_width(header);
    const auto is_numbered = [](auto cell) { return has_digit(cell) || is_total_label(cell); };
    return filled_width(header) == width_ - 1 && header.size() < below.size() &&
           (std::all_of(header.begin(), end, is_numbered) ||
            (std::all_of(header.begin(), end, is_word_cell) && is_word_cell(below[0]) &&
             words_among(below) == 1));
}

void Table::each_row(const std::function<void(Cells &)> &visit) {
    Cells cells;
    // Empty rows at the very top may be ranks that send nothing.
    lines_.each_from(has_titles_ ? start_ : 0, [&](std::string_view line) {
        if (!holds_a_row(line))
            return;
        split_row(line, separator_, cells);
        remove_margin(cells, margin_);
        if (!cells.empty())
            visit(cells);
    });
}

} // namespace radixrank
