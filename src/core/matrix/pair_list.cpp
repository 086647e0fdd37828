#include "core/matrix/pair_list.hpp"

#include "core/base/quantity.hpp"
#include "core/matrix/table_labels.hpp"
#include "core/matrix/thinning.hpp"
#include "core/order/map.hpp"

#include <cmath>

namespace radixrank {
namespace {

const char *const name_the_columns = "Name three columns sender, receiver and bytes.";

// The words of a column's name in lower case, with "SourceRank" as two.
Words words_of_heading(std::string_view heading) {
    Words words;
    for (const auto part : parts_of_label(heading)) {
        const std::string word = lower(part);
        std::size_t cut = word.size();
        for (const std::string_view ending : {"rank", "id", "bytes", "size", "count"})
            if (word.size() >= ending.size() + 2 &&
                word.substr(word.size() - ending.size()) == ending)
                cut = word.size() - ending.size();
        words.push_back(word.substr(0, cut));
        if (cut < word.size())
            words.push_back(word.substr(cut));
    }
    return words;
}

bool has_any_of(const Words &words, std::initializer_list<std::string_view> wanted) {
    return std::any_of(words.begin(), words.end(),
                       [&](const std::string &word) { return contains(wanted, word); });
}

// These three say how well a column's name fits: 0 for not at all.
int fit_as_bytes(const Words &words) {
    if (has_any_of(words, {"avg", "average", "mean", "min", "max", "per", "comm", "world"}) &&
        !has_any_of(words, {"volume"}))
        return 0;
    const auto is_unit = [](const std::string &word) { return word != "b" && bytes_in_unit(word); };
    const int fit = std::any_of(words.begin(), words.end(), is_unit)                            ? 6
                    : has_any_of(words, {"volume", "vol", "traffic", "size", "amount", "data"}) ? 4
                    : has_any_of(words, {"weight", "value", "length", "len", "total", "sent"}) &&
                            !has_any_of(words, {"messages", "msgs", "count", "calls", "time"})
                        ? 2
                        : 0;
    return fit > 0 && has_any_of(words, {"received", "recv", "rx"}) ? fit - 1 : fit;
}

int fit_as_rank(const Words &words, bool (*is_own)(std::string_view),
                bool (*is_other)(std::string_view),
                std::initializer_list<std::string_view> vaguer) {
    const auto any = [&](auto test) { return std::any_of(words.begin(), words.end(), test); };
    if (any(all_digits) || any(is_other) || fit_as_bytes(words) > 0 ||
        has_any_of(words, {"count", "time"}))
        return 0;
    if (any(is_own))
        return has_any_of(words, {"host", "node", "name"}) ? 2 : any(is_rank_word) ? 4 : 3;
    return !words.empty() && words.size() <= 2 && contains(vaguer, words[0]) ? 1 : 0;
}

int fit_as_sender(const Words &words) {
    return fit_as_rank(words, is_sender_word, is_receiver_word, {"rank", "i", "row"});
}

int fit_as_receiver(const Words &words) {
    return fit_as_rank(words, is_receiver_word, is_sender_word,
                       {"peer", "partner", "neighbor", "neighbour", "j", "col", "column"});
}

// The columns that fit best, if any fits.
std::vector<int> best_columns(const Cells &header, int (*fit_of)(const Words &)) {
    std::vector<int> columns;
    int best = 1;
    for (int column = 0; column < count_of(header); column++) {
        const int fit = fit_of(words_of_heading(header[column]));
        if (fit > best)
            columns.clear();
        if (fit >= best) {
            best = fit;
            columns.push_back(column);
        }
    }
    return columns;
}

std::optional<PairColumns> columns_named_in(const TableRow &row, const TableRow &first_pair) {
    constexpr int most_columns = 64;
    const Cells &header = row.cells;
    const int width = filled_width(header);
    // A title such as "Bytes from source to target" has no row of its width below it.
    if (width > most_columns || row.numbers() > 0 || width > count_of(first_pair.cells))
        return std::nullopt;
    const auto senders = best_columns(header, fit_as_sender);
    const auto receivers = best_columns(header, fit_as_receiver);
    auto amounts = best_columns(header, fit_as_bytes);
    if (senders.empty() || receivers.empty() ||
        (width < 3 && filled_width(first_pair.cells) > width))
        return std::nullopt;
    const auto only = [&](const std::vector<int> &columns, const std::string &what) {
        if (columns.empty())
            throw Error("no column of this list is named as the " + what + ".", name_the_columns);
        if (columns.size() > 1)
            throw Error("both " + quote(header[columns[0]]) + " and " + quote(header[columns[1]]) +
                            " could be the " + what + ".",
                        name_the_columns);
        return columns[0];
    };
    return PairColumns{.sender = only(senders, "sender"),
                       .receiver = only(receivers, "receiver"),
                       .bytes = only(amounts, "bytes"),
                       .header = header,
                       .first_line = row.line + 1};
}

// The number in "7", "7.0" or "rank 7".
std::optional<double> rank_in(std::string_view cell) {
    if (const auto whole = parse_unsigned(cell, UINT64_MAX))
        return static_cast<double>(*whole);
    const auto parts = parts_of_label(cell);
    if (parts.size() == 2 && is_rank_word(parts[0]) && all_digits(parts[1]))
        return parse_number(parts[1]);
    if (!cell.empty() && cell.back() == ':')
        cell.remove_suffix(1);
    const auto number = parse_number(cell.substr(0, longest_label));
    return number && *number >= 0 && *number == std::floor(*number) ? number : std::nullopt;
}

bool starts_with_ranks(const TableRow &row) {
    const int first = row.margin();
    return count_of(row.cells) >= first + 3 && rank_in(row.cells[first]) &&
           rank_in(row.cells[first + 1]);
}

class PairReader {
public:
    PairReader(Table &table, const PairColumns &columns, std::optional<int> ranks)
        : columns_(columns), wanted_(ranks), format_(table.separator()) {
        // Times and shares in other columns may be written otherwise.
        for (const TableRow &row : table.first_rows())
            if (row.line >= columns.first_line && columns.bytes < count_of(row.cells))
                format_.learn_from(row.cells[columns.bytes]);
        if (columns.header.empty()) {
            notes_.emplace_back("its columns taken as sender, receiver and bytes");
            return;
        }
        const auto heading = columns.header[columns.bytes];
        if (lower(heading) != "bytes")
            notes_.push_back("bytes from the column " + quote(heading));
        format_.set_unit(bytes_in_unit(unit_named_in(heading)).value_or(1));
    }

    void add_row(const Cells &cells) {
        if (is_no_pair(cells))
            return;
        const int needed = std::max({columns_.sender, columns_.receiver, columns_.bytes}) + 1;
        const int width = columns_.header.empty() ? needed : count_of(columns_.header);
        if (count_of(cells) < needed || filled_width(cells) > width)
            throw Error("this row has " + counted(filled_width(cells), "cell") +
                            ", but the list has " + counted(width, "column") + ".",
                        "Name each column in a header, and write no separator within a number.");
        const Flow flow{.from = read_rank(cells[columns_.sender]),
                        .to = read_rank(cells[columns_.receiver]),
                        .bytes = format_.bytes_in(cells[columns_.bytes])};
        blank_cells_ += is_blank_cell(cells[columns_.bytes]) ? 1 : 0;
        if (flow.bytes > 0)
            flows_.add(flow);
    }

    Matrix finish() {
        if (appears_.empty())
            throw Error("the list has no pairs.", "Give a row for each sender and receiver.");
        const int highest = count_of(appears_) - 1;
        const int first = highest == wanted_ ? 1 : 0;
        if (appears_[0] && first == 1)
            throw Error("the list has ranks from 0 to " + std::to_string(highest) +
                            ", but there are " + counted(highest, "slot") + ".",
                        "Use a list and a hierarchy of the same size.");
        if (!appears_[0] && first == 0)
            throw Error("rank 0 is not in the list, so its ranks may count from 0 or from 1.",
                        "Count from 0, and add a row of 0 bytes from rank 0 to rank 0.");
        const int ranks = wanted_.value_or(highest + 1);
        const auto absent = ranks - std::count(appears_.begin(), appears_.end(), true);
        if (first == 1)
            notes_.emplace_back("ranks counted from 1");
        if (absent > 0)
            notes_.push_back(counted(absent, "rank") + " not in it");
        if (blank_cells_ > 0)
            notes_.push_back(counted(blank_cells_, "blank cell") + " taken as 0");
        if (has_totals_)
            notes_.emplace_back("totals left out");
        Traffic traffic = flows_.finish(ranks);
        for (Flow &flow : traffic.flows) {
            flow.from -= first;
            flow.to -= first;
        }
        traffic.merge();
        return {.traffic = std::move(traffic), .form = "a list of pairs", .notes = notes_};
    }

private:
    // An empty row, a total, a remark, or the header again where files were joined.
    bool is_no_pair(const Cells &cells) {
        const auto cell = [&](int column) {
            return column < count_of(cells) ? cells[column] : std::string_view();
        };
        const auto sender = cell(columns_.sender);
        const auto receiver = cell(columns_.receiver);
        if (all_digits(sender) && all_digits(receiver))
            return false;
        // "3,all,100" may be a broadcast.
        const auto is_total = [](std::string_view label) {
            return is_total_label(label) && lower(label) != "all";
        };
        if (is_total(sender) || is_total(receiver) || is_total(cells[0])) {
            has_totals_ = true;
            return true;
        }
        const bool is_remark =
            filled_width(cells) == 1 && is_word_cell(cells[0]) && !rank_in(cells[0]);
        return filled_width(cells) == 0 || is_remark || cells == columns_.header;
    }

    int read_rank(std::string_view cell) {
        const auto number = rank_in(cell);
        if (!number)
            throw Error(cell.empty() ? "a rank is missing." : quote(cell) + " is not a rank.",
                        "Write the sender's and the receiver's ranks as whole numbers from 0.");
        if (wanted_ && *number > *wanted_)
            throw Error(
                "there is no rank " + printable(cell) + " in " + counted(*wanted_, "slot") + ".",
                "Use a list and a hierarchy of the same size. " + std::string(name_the_columns));
        if (!wanted_ && *number >= most_slots)
            throw Error("the rank " + printable(cell) + " is too high.",
                        "A matrix may have " + std::to_string(most_slots) + " ranks. " +
                            name_the_columns);
        const int rank = static_cast<int>(*number);
        if (rank >= count_of(appears_))
            appears_.resize(rank + 1);
        appears_[rank] = true;
        return rank;
    }

    const PairColumns &columns_;
    std::optional<int> wanted_;
    NumberFormat format_;
    Words notes_;
    std::vector<bool> appears_; // by rank
    std::int64_t blank_cells_ = 0;
    bool has_totals_ = false;
    FlowCollector flows_;
};

} // namespace

std::optional<PairColumns> PairColumns::from_header(const Table &table) {
    const auto &rows = table.first_rows();
    const auto named_in = [&](const TableRow &header, const TableRow &below) {
        return from_source(table.lines().place_of(header.line),
                           [&] { return columns_named_in(header, below); });
    };
    const auto holds_two_ranks = [](const TableRow &row) {
        const auto is_rank = [](std::string_view cell) { return rank_in(cell).has_value(); };
        return std::count_if(row.cells.begin(), row.cells.end(), is_rank) >= 2;
    };
    constexpr int most_titles = 64;
    for (int i = 0; i < count_of(rows) && i < most_titles; i++) {
        if (i == 0 && holds_two_ranks(rows[0]))
            return named_in(table.comment(), rows[0]);
        if (rows[i].is_numeric() && rows[i].words() == 0)
            break;
        if (auto columns = named_in(rows[i], rows[std::min(i + 1, count_of(rows) - 1)]))
            return columns;
    }
    return std::nullopt;
}

std::optional<PairColumns> PairColumns::by_position(const Table &table) {
    const auto &rows = table.first_rows();
    const auto first = std::find_if(rows.begin(), rows.end(), starts_with_ranks);
    const auto is_numeric = [](const TableRow &row) {
        return row.is_numeric() && row.words() == 0;
    };
    if (first == rows.end() || std::any_of(rows.begin(), first, is_numeric))
        return std::nullopt;
    // A table that leaves out its zeros may start with three numbers too.
    const int margin = first->margin();
    const auto is_within = [&](const TableRow &row) {
        return row.numbers() == 0 ||
               (row.margin() >= margin && filled_width(row.cells) <= margin + 3);
    };
    const auto is_pair = [&](const TableRow &row) {
        return row.margin() == margin && starts_with_ranks(row);
    };
    if (filled_width(first->cells) != margin + 3 ||
        (count_of(first->cells) > 3 && !std::all_of(first, rows.end(), is_within)) ||
        (margin > 0 && first + 1 != rows.end() && !is_pair(first[1])))
        return std::nullopt;
    PairColumns columns{
        .sender = margin, .receiver = margin + 1, .bytes = margin + 2, .first_line = first->line};
    if (first == rows.begin() || first[-1].words() != 3 ||
        filled_width(first[-1].cells) != margin + 3)
        return columns;
    // A header that names only the bytes, as "bytes,a,b" does.
    if (const auto amounts = best_columns(first[-1].cells, fit_as_bytes); amounts.size() == 1) {
        columns.bytes = amounts[0];
        columns.sender = columns.bytes == margin ? margin + 1 : margin;
        columns.receiver = columns.bytes == margin + 2 ? margin + 1 : margin + 2;
        columns.header = first[-1].cells;
    }
    return columns;
}

Matrix read_pair_list(Table &table, const PairColumns &columns, std::optional<int> ranks) {
    PairReader reader(table, columns, ranks);
    table.each_row(columns.first_line, [&](const Cells &cells) { reader.add_row(cells); });
    return from_source(printable(table.lines().path()), [&] { return reader.finish(); });
}

} // namespace radixrank
