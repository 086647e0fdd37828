#include "core/traffic/dense_matrix.hpp"

#include "core/base/quantity.hpp"
#include "core/traffic/thinning.hpp"

namespace radixrank {
namespace {

using Cells = std::vector<std::string_view>;

// The first of these that stands outside quotes; a blank if none does.
char separator_of(std::string_view line) {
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

Cells cells_of(std::string_view line, char separator) {
    Cells cells;
    bool quoted = false;
    for (std::size_t start = 0, i = 0; i <= line.size(); i++) {
        quoted = i < line.size() && quoted != (line[i] == '"');
        if (i < line.size() && (line[i] != separator || quoted))
            continue;
        auto cell = trim(line.substr(start, i - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trim(cell.substr(1, cell.size() - 2));
        if (!cell.empty() || separator != ' ')
            cells.push_back(cell);
        start = i + 1;
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

bool looks_numeric(std::string_view cell) {
    return cell.find_first_of("0123456789") != std::string_view::npos &&
           cell.find_first_not_of("0123456789+-.,' eEdD") == std::string_view::npos;
}

// As in 1,234,567.
bool is_grouped(std::string_view digits, char mark) {
    const auto groups = split(digits, {&mark, 1});
    return groups.size() > 1 && all_digits(groups[0]) && groups[0].size() <= 3 &&
           groups[0][0] != '0' && std::all_of(groups.begin() + 1, groups.end(), [](auto group) {
               return group.size() == 3 && all_digits(group);
           });
}

// Where commas do not separate the cells, they may be decimal marks.
double read_cell(std::string_view cell, char separator) {
    if (all_digits(cell))
        return parse_amount(cell);
    const auto is_single = [&](char mark) { return is_grouped(cell, mark) && cell.size() <= 7; };
    if ((separator != ',' && is_single(',')) || (separator == ';' && is_single('.')))
        throw Error(quote(cell) + " may hold a decimal mark or a thousands separator.",
                    "Save the numbers without thousands separators, or with commas between cells.");
    std::string plain(cell);
    for (const char mark : {',', '.', ' ', '\''}) {
        const auto whole = cell.substr(0, cell.find(mark == '.' ? ',' : '.'));
        if (is_grouped(whole, mark) && (mark != '.' || whole.size() > 7 || whole != cell))
            plain = replaced(plain, {&mark, 1}, "");
    }
    plain = replaced(plain, ",", ".");
    return parse_amount(parse_number(plain) ? std::string_view(plain) : cell);
}

bool counts_up(const std::vector<double> &values) {
    for (std::size_t i = 0; i < values.size(); i++)
        if (values[i] != values[0] + static_cast<double>(i))
            return false;
    return !values.empty() && values[0] <= 1;
}

class DenseReader {
public:
    void read_line(std::string_view line) {
        if (is_comment(trim(line)))
            return;
        const char separator = rows_ == 0 ? separator_of(trim(line)) : separator_;
        Cells cells = cells_of(separator == ' ' ? trim(line) : line, separator);
        if (cells.empty() || (rows_ == 0 && is_heading(cells)))
            return;
        if (labelled_ && looks_numeric(cells.front()) && rows_ == 1 && !restart_after_heading())
            throw Error("the row above starts with " + quote(label_) + ", which is not a number.",
                        "Write the bytes sent, or 0 for none.");
        if (rows_ == 0) {
            label_ = cells.front();
            separator_ = separator;
            labelled_ = cells.size() > 1 && !looks_numeric(cells.front());
        }
        if (labelled_)
            cells.erase(cells.begin());
        if (rows_ > 0 && count_of(cells) != columns_)
            throw Error("this row has " + counted(count_of(cells), "number") +
                            ", but the first has " + std::to_string(columns_) + ".",
                        "Give each row a number for each rank, 0 included.");
        columns_ = count_of(cells);
        for (int column = 0; column < columns_; column++)
            keep(column, cells[column]);
        rows_++;
    }

    // Ranks' numbers along the top or the side show only once the shape is known.
    Traffic finish(std::optional<int> ranks) {
        const bool top = rows_ > columns_ && counts_up(top_);
        const bool side = rows_ < columns_ && counts_up(side_);
        const int size = rows_ - (top ? 1 : 0);
        if (rows_ == 0)
            throw Error("there is no matrix in this file.",
                        "Give a Matrix Market file, or a table with a row for each sender.");
        if (size != columns_ - (side ? 1 : 0))
            throw Error("the matrix has " + counted(rows_, "row") + " of " +
                            counted(columns_, "number") + ".",
                        "It must have a row and a column for each rank. Is it cut short?");
        // Both at once, under a number in the corner.
        const bool both = !top && !side && ranks == size - 1 &&
                          counts_up({top_.begin() + 1, top_.end()}) &&
                          counts_up({side_.begin() + 1, side_.end()});
        Traffic traffic = flows_.finish(size - (both ? 1 : 0));
        check_matrix_size(traffic.ranks, ranks);
        std::size_t kept = 0;
        for (Flow flow : traffic.flows) {
            flow.from -= top || both ? 1 : 0;
            flow.to -= side || both ? 1 : 0;
            if (flow.from >= 0 && flow.to >= 0)
                traffic.flows[kept++] = flow;
        }
        traffic.flows.resize(kept);
        return traffic;
    }

private:
    // Not so a spreadsheet's #N/A or #DIV/0!.
    static bool is_comment(std::string_view line) {
        const auto word = line.substr(0, line.find_first_of(",;\t "));
        const bool failed_cell =
            word == "#N/A" || (word.size() > 1 && (word.back() == '!' || word.back() == '?'));
        return starts_with(line, "%") || (starts_with(line, "#") && !failed_cell);
    }

    static bool is_heading(const Cells &cells) {
        const auto numbers = std::count_if(cells.begin(), cells.end(), looks_numeric);
        return 2 * numbers < count_of(cells);
    }

    // A corner followed by the ranks' numbers was a heading after all.
    bool restart_after_heading() {
        if (!counts_up(top_))
            return false;
        *this = {};
        return true;
    }

    void keep(int column, std::string_view cell) {
        double value = 0;
        try {
            value = read_cell(cell, separator_);
        } catch (const Error &error) {
            throw error.at("column " + std::to_string(column + (labelled_ ? 2 : 1)));
        }
        if (rows_ == 0)
            top_.push_back(value);
        if (column == 0)
            side_.push_back(value);
        if (value > 0)
            flows_.add({rows_, column, value, 0});
    }

    char separator_ = ' ';
    bool labelled_ = false; // each row starts with a word
    std::string label_;     // the first row's
    int rows_ = 0;
    int columns_ = 0;
    std::vector<double> top_;
    std::vector<double> side_;
    FlowCollector flows_;
};

} // namespace

double parse_amount(std::string_view text) {
    if (const auto whole = parse_unsigned(text, UINT64_MAX))
        return static_cast<double>(*whole);
    const auto value = parse_number(text);
    if (!value)
        throw Error(text.empty() ? "an entry is missing." : quote(text) + " is not a number.",
                    "Write the bytes sent, or 0 for none.");
    if (*value < 0 || *value > largest_amount)
        throw Error(quote(text) + (*value < 0 ? " is negative." : " is too large."),
                    "Write the bytes sent, from 0 to 1e24.");
    return *value;
}

void check_matrix_size(int ranks, std::optional<int> wanted) {
    if (wanted && ranks != *wanted)
        throw Error("the matrix is of " + counted(ranks, "rank") + ", but there are " +
                        counted(*wanted, "slot") + ".",
                    "Use a matrix and a hierarchy of the same size.");
}

Traffic read_dense_matrix(LineReader &lines, std::optional<int> ranks) {
    DenseReader reader;
    while (const auto line = lines.next())
        lines.at_line([&] { reader.read_line(*line); });
    return from_source(printable(lines.file().path()), [&] { return reader.finish(ranks); });
}

} // namespace radixrank
