#include "core/matrix/table.hpp"

#include "core/base/quantity.hpp"
#include "core/matrix/table_labels.hpp"

#include <map>

namespace radixrank {
namespace {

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

// R prints labels such as [1,] and [,1].
bool starts_with_r_label(std::string_view text) {
    const auto word = text.substr(0, text.find(' '));
    return starts_with(word, "[,") || (starts_with(word, "[") && word.find(",]") < word.size());
}

// Python and JSON put each row in brackets.
std::string_view without_brackets(std::string_view line) {
    const auto text = trim(line);
    if (text == "]")
        return {};
    if (!starts_with(text, "[") || starts_with_r_label(text))
        return line;
    const std::size_t first = text.find_first_not_of("[ ");
    if (first == std::string_view::npos)
        return {};
    const std::size_t end = std::min(text.find(']', first), text.size());
    const bool is_whole_row = text.find_first_not_of("], ", end) == std::string_view::npos;
    return is_whole_row ? text.substr(first, end - first) : line;
}

// The first of these that stands outside quotes; a blank if none does.
char separator_of(std::string_view line) {
    if (const auto text = trim(line); starts_with_r_label(text))
        return ' ';
    else if (text.find(' ') != std::string_view::npos || text.find_first_of(",;|") < text.size())
        line = text; // tabs around it only indent
    for (const char separator : {';', '\t', '|', ','}) {
        bool quoted = false;
        for (const char c : line) {
            quoted = quoted != (c == '"');
            if (c == separator && !quoted)
                return separator;
        }
    }
    return ' ';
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

// Between blanks, "12 kB" and "Rank 3" are each one cell. The latter is told from the corner in
// "rank 0 1 2" by being repeated.
void join_split_cells(Cells &cells) {
    const auto is_repeated_label = [&](std::size_t i) {
        const auto same_at = [&](std::size_t other) {
            return other + 1 < cells.size() && cells[other] == cells[i] &&
                   all_digits(cells[other + 1]);
        };
        return is_word_cell(cells[i]) && same_at(i) &&
               (same_at(i + 2) || same_at(i < 2 ? i + 2 : i - 2));
    };
    Cells joined;
    for (std::size_t i = 0; i < cells.size(); i++) {
        const auto cell = cells[i];
        const bool has_unit = i + 1 < cells.size() && !all_digits(cells[i + 1]) &&
                              is_numeric_cell(cell) && bytes_in_unit(cells[i + 1]);
        if (has_unit || (!all_digits(cell) && is_repeated_label(i))) {
            i++;
            joined.emplace_back(cell.data(), cells[i].data() + cells[i].size() - cell.data());
        } else if (cell != "->") {
            joined.push_back(cell);
        }
    }
    cells = std::move(joined);
}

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
        join_split_cells(cells);
}

// The one that parts the most numbers in the preview's last rows, which are not titles.
char separator_in(const PreviewedLines &lines) {
    const Words &preview = lines.preview();
    for (const auto &line : preview)
        if (const auto stated = stated_separator(line))
            return *stated;
    std::map<char, int> votes = {{' ', 0}};
    TableRow row;
    for (std::size_t i = preview.size(), rows = 0; i-- > 0 && rows < 16;) {
        if (!holds_a_row(preview[i]))
            continue;
        const char separator = separator_of(preview[i]);
        from_source(lines.place_of(i), [&] { split_row(preview[i], separator, row.cells); });
        if (row.is_numeric()) {
            votes[separator] += count_of(row.cells) - row.words();
            rows++;
        }
    }
    const auto has_fewer = [](const auto &a, const auto &b) { return a.second < b.second; };
    return std::max_element(votes.rbegin(), votes.rend(), has_fewer)->first;
}

} // namespace

int filled_width(const Cells &cells) {
    int width = count_of(cells);
    while (width > 0 && cells[width - 1].empty())
        width--;
    return width;
}

int TableRow::numbers() const {
    return static_cast<int>(std::count_if(cells.begin(), cells.end(), is_numeric_cell));
}

int TableRow::words() const {
    return static_cast<int>(std::count_if(cells.begin(), cells.end(), is_word_cell));
}

int TableRow::margin() const {
    const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
    return static_cast<int>(std::find_if(cells.begin(), cells.end(), is_filled) - cells.begin());
}

bool TableRow::is_numeric() const {
    const int count = numbers();
    return count > 0 && words() - (is_word_cell(cells[0]) ? 1 : 0) <= count;
}

Table::Table(PreviewedLines &lines) : lines_(lines), separator_(separator_in(lines)) {
    for (std::size_t i = 0; i < lines.preview().size(); i++) {
        const std::string &line = lines.preview()[i];
        TableRow row{.cells = {}, .line = i};
        if (holds_a_row(line)) {
            from_source(lines.place_of(i), [&] { split_row(line, separator_, row.cells); });
            if (filled_width(row.cells) > 0)
                first_rows_.push_back(std::move(row));
        } else if (const auto text = trim(line);
                   first_rows_.empty() && is_comment_line(text) && text.size() < mebibyte) {
            const char separator = separator_of(trim(text.substr(1)));
            from_source(lines.place_of(i),
                        [&] { split_row(text.substr(1), separator, row.cells); });
            comment_ = std::move(row);
        }
    }
}

NumberFormat Table::number_format(std::size_t first_line, Words &notes) const {
    NumberFormat format(separator_);
    std::string unit;
    bool is_above = true;
    for (const TableRow &row : first_rows_) {
        if (row.line >= first_line)
            for (const auto cell : row.cells)
                format.learn_from(cell);
        const bool is_first = row.line >= first_line && std::exchange(is_above, false);
        if (unit.empty() && is_above)
            unit = unit_named_in(lines_.preview()[row.line]);
        else if (unit.empty() && is_first && is_word_cell(row.cells[0]))
            unit = unit_named_in(row.cells[0]);
    }
    if (const auto bytes = bytes_in_unit(unit)) {
        format.set_unit(*bytes);
        notes.push_back("numbers taken as " + unit);
    }
    return format;
}

void Table::each_row(std::size_t first_line, const std::function<void(Cells &)> &visit) {
    Cells cells;
    lines_.each_from(first_line, [&](std::string_view line) {
        if (!holds_a_row(line))
            return;
        split_row(line, separator_, cells);
        if (!cells.empty())
            visit(cells);
    });
}

std::string unit_named_in(std::string_view heading) {
    const auto parts = parts_of_label(heading);
    for (std::size_t i = 0; i < parts.size(); i++) {
        // "64 MB buffers" and "gb200" name none.
        const bool is_by_number = (i > 0 && all_digits(parts[i - 1])) ||
                                  (i + 1 < parts.size() && all_digits(parts[i + 1]) &&
                                   parts[i + 1].data() == parts[i].data() + parts[i].size());
        if (!is_by_number && bytes_in_unit(parts[i]).value_or(1) > 1)
            return std::string(parts[i]);
    }
    return "";
}

} // namespace radixrank
