#include "core/matrix/pair_list.hpp"

#include "core/base/quantity.hpp"
#include "core/matrix/table_labels.hpp"
#include "core/matrix/thinning.hpp"
#include "core/order/map.hpp"

namespace radixrank {
namespace {

const char *const name_the_columns = "Name three columns sender, receiver and bytes.";

// "Source rank", "SourceRank" and "source_id" are all "source".
std::string name_of_rank_column(std::string_view heading) {
    const std::string name = join(parts_of_label(heading), "");
    return name == "rank" ? "sender" : replaced(replaced(name, "rank", ""), "id", "");
}

bool names_sender(std::string_view heading) { return is_sender_word(name_of_rank_column(heading)); }

bool names_receiver(std::string_view heading) {
    const std::string name = name_of_rank_column(heading);
    return name == "peer" || is_receiver_word(name);
}

// The bytes in a 1 under "bytes", "TotalBytes" or "size (MB)". Nothing for any other heading, such
// as "avg_bytes" or "bytes received".
std::optional<double> unit_of_column(std::string_view heading) {
    std::string name = join(parts_of_label(heading), "");
    for (const char *filler : {"total", "sent", "in"})
        name = replaced(name, filler, "");
    for (const std::string_view noun : {"size", "volume", "traffic", "weight"})
        if (starts_with(name, noun))
            return name == noun ? 1 : bytes_in_unit(name.substr(noun.size()));
    return name == "b" ? std::nullopt : bytes_in_unit(name);
}

bool names_bytes(std::string_view heading) { return unit_of_column(heading).has_value(); }

struct PairColumns {
    int sender = 0;
    int receiver = 1;
    int bytes = 2;
    Cells header = {}; // empty if there is none
};

PairColumns columns_named_in(const Cells &header) {
    const auto only = [&](bool (*names)(std::string_view), const std::string &what) {
        const auto first = std::find_if(header.begin(), header.end(), names);
        if (first == header.end())
            throw Error("no column of this list is named as the " + what + ".", name_the_columns);
        if (const auto second = std::find_if(first + 1, header.end(), names);
            second != header.end())
            throw Error("both " + quote(*first) + " and " + quote(*second) + " could be the " +
                            what + ".",
                        "Rename the one that is not.");
        return static_cast<int>(first - header.begin());
    };
    return {.sender = only(names_sender, "sender"),
            .receiver = only(names_receiver, "receiver"),
            .bytes = only(names_bytes, "bytes"),
            .header = header};
}

std::optional<PairColumns> pair_columns_of(const Table &table) {
    const auto &rows = table.first_rows();
    const Cells &first = rows[0];
    const auto names_both = [](const Cells &header) {
        return std::any_of(header.begin(), header.end(), names_sender) &&
               std::any_of(header.begin(), header.end(), names_receiver);
    };
    const auto names_one = [](std::string_view heading) {
        return names_sender(heading) || names_receiver(heading) || names_bytes(heading);
    };
    // One name shows a list too, but not in a table's corner, or in what may be a sentence.
    const bool may_be_sentence = table.separator() == ' ' && table.width() > 3;
    if (numbers_among(first) == 0 &&
        (may_be_sentence ? names_both(first)
                         : std::any_of(first.begin() + 1, first.end(), names_one)))
        return columns_named_in(first);
    const auto has_part = [&](bool (*is_word)(std::string_view)) {
        return std::any_of(first.begin(), first.end(), [&](std::string_view heading) {
            const Words parts = parts_of_label(heading);
            return !has_digit(heading) && parts.size() == 2 && is_word(parts[0]);
        });
    };
    // As in "from_node,to_node", which is refused.
    if (has_part(is_sender_word) && has_part(is_receiver_word) && is_numeric_cell(rows.back()[0]))
        return columns_named_in(first);
    if (filled_width(table.comment()) == table.width() && names_both(table.comment()))
        return columns_named_in(table.comment());
    const bool starts_with_pair = table.width() == 3 && filled_width(first) == 3 &&
                                  rank_in(first[0]) && rank_in(first[1]) &&
                                  is_word_cell(first[0]) == is_word_cell(first[1]);
    // Three rows are a square, also below the header that pandas gives it.
    const auto rows_of_numbers = std::count_if(rows.begin(), rows.end(), numbers_among);
    const bool is_square = (rows_of_numbers == 3 && words_among(first) == 0) ||
                           (rows_of_numbers == 4 && starts_with(join(first, ",") + ",", "0,1,2,"));
    if (starts_with_pair && !is_word_cell(first[2]) && !is_square)
        return PairColumns();
    return std::nullopt;
}

class PairReader {
public:
    PairReader(const Table &table, const PairColumns &columns, std::optional<int> ranks)
        : columns_(columns), wanted_(ranks), format_(table.separator()) {
        // Times and shares in other columns may be written otherwise.
        for (const Cells &row : table.first_rows())
            if (columns.bytes < count_of(row))
                format_.learn_from(row[columns.bytes]);
        if (columns.header.empty()) {
            notes_.emplace_back("its columns taken as sender, receiver and bytes");
            return;
        }
        const auto heading = columns.header[columns.bytes];
        if (lower(heading) != "bytes")
            notes_.push_back("bytes from the column " + quote(heading));
        format_.set_unit(unit_of_column(heading).value_or(1));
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
        if (!appears_[0])
            throw Error("rank 0 is not in the list, so its ranks may count from 0 or from 1.",
                        "Count from 0. If rank 0 is silent, add a row of 0 bytes from 0 to 0.");
        const int ranks = wanted_.value_or(count_of(appears_));
        const auto absent = ranks - std::count(appears_.begin(), appears_.end(), true);
        if (columns_.header.empty() && !wanted_ && 2 * absent > ranks)
            throw Error("these rows may be a list that lacks most of its ranks, or a table that is "
                        "not square.",
                        "Head a list with sender, receiver and bytes.");
        if (absent > 0)
            notes_.push_back(counted(absent, "rank") + " not in it");
        if (blank_cells_ > 0)
            notes_.push_back(counted(blank_cells_, "blank cell") + " taken as 0");
        if (has_totals_)
            notes_.emplace_back("totals left out");
        Traffic traffic = flows_.finish(ranks);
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
        const auto rank = rank_in(cell);
        if (!rank)
            throw Error(cell.empty() ? "a rank is missing." : quote(cell) + " is not a rank.",
                        "Write the sender's and the receiver's ranks as whole numbers from 0.");
        if (const int slots = wanted_.value_or(most_slots); *rank >= slots)
            throw Error("there is no rank " + std::to_string(*rank) + " in " +
                            counted(slots, "slot") + ".",
                        "Count the ranks from 0, and use a list and a hierarchy of the same size.");
        if (*rank >= count_of(appears_))
            appears_.resize(*rank + 1);
        appears_[*rank] = true;
        return *rank;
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

std::optional<Matrix> read_pair_list(Table &table, std::optional<int> ranks) {
    const std::string path = printable(table.lines().path());
    const auto columns = from_source(path, [&] { return pair_columns_of(table); });
    if (!columns)
        return std::nullopt;
    PairReader reader(table, *columns, ranks);
    table.each_row([&](const Cells &cells) { reader.add_row(cells); });
    return from_source(path, [&] { return reader.finish(); });
}

} // namespace radixrank
