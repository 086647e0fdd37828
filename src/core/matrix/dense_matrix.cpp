#include "core/matrix/dense_matrix.hpp"

#include "core/base/quantity.hpp"
#include "core/matrix/table_labels.hpp"
#include "core/matrix/thinning.hpp"

#include <climits>
#include <set>

namespace radixrank {
namespace {

const char *const make_it_square =
    "Give each rank one row and one column. Label totals as Total, and leave the corner of the "
    "labels empty.\nHead a list of pairs with sender, receiver and bytes.";

struct BlankCells {
    std::int64_t all() const { return above + below + on_diagonal; }

    // One side of the diagonal is all blank, and the other has a number in each cell.
    bool leave_a_triangle(std::int64_t size) const {
        return size >= 3 && std::min(above, below) == 0 && above + below == size * (size - 1) / 2;
    }

    std::int64_t above = 0;
    std::int64_t below = 0;
    std::int64_t on_diagonal = 0;
};

void add_other_direction(Traffic &traffic) {
    FlowCollector both;
    for (const Flow &flow : traffic.flows) {
        both.add(flow);
        if (flow.from != flow.to)
            both.add({.from = flow.to, .to = flow.from, .bytes = flow.bytes});
    }
    const bool was_estimated = traffic.estimated;
    traffic = both.finish(traffic.ranks);
    traffic.estimated = traffic.estimated || was_estimated;
}

// The first row or the first column. Only the whole table shows whether it is labels or traffic.
struct TableEdge {
    // Most cells after the corner are words, or one names a total.
    bool has_words() const {
        const auto words = std::count_if(cells.begin() + 1, cells.end(), is_word_cell);
        return std::any_of(cells.begin() + 1, cells.end(), is_total_label) ||
               (!is_numeric_cell(cells[0]) && words > 0 && 2 * words >= count_of(cells) - 1);
    }

    // The cells from `first` on are different small numbers. Gaps are refused later.
    bool may_be_ranks(int first) const {
        std::set<int> ranks;
        for (int i = first; i < count_of(cells); i++) {
            const bool may_be_total = i > first && i + 1 == count_of(cells);
            if (const int rank = rank_in(cells[i]).value_or(INT_MAX);
                rank <= 2 * count_of(cells) ? !ranks.insert(rank).second
                                            : !may_be_total || is_numeric_cell(cells[i]))
                return false;
        }
        return !ranks.empty();
    }

    // The places of the rows or columns of traffic that start here.
    std::vector<int> places(const TableEdge &other) const {
        std::vector<int> kept;
        for (int i = other.is_labels ? 1 : 0; i < count_of(cells); i++)
            if (!is_labels || !is_total_label(cells[i]))
                kept.push_back(i);
        return kept;
    }

    Words labels(const TableEdge &other) const {
        Words kept;
        for (const int i : is_labels ? places(other) : std::vector<int>())
            kept.push_back(cells[i]);
        return kept;
    }

    Words cells;
    bool is_labels = false;
};

class DenseReader {
public:
    explicit DenseReader(Table &table) : table_(table), format_(table.separator()) {
        for (const Cells &row : table.first_rows())
            for (const auto cell : row)
                format_.learn_from(cell);
        Cells headings = table.titles();
        headings.push_back(table.first_rows()[0][0]);
        for (const auto heading : headings) {
            if (const std::string unit = unit_named_in(heading); !unit.empty()) {
                format_.set_unit(bytes_in_unit(unit).value_or(1));
                notes_ = {"numbers taken as " + unit};
            }
        }
    }

    Matrix read(std::optional<int> ranks) {
        const std::string path = printable(table_.lines().path());
        if (Cells header = table_.comment(); is_header_in_comment(header))
            from_source(path, [&] { add_row(header); });
        table_.each_row([&](Cells &cells) { add_row(cells); });
        find_labels();
        add_edges();
        return from_source(path, [&] { return finish(ranks); });
    }

private:
    bool is_header_in_comment(const Cells &comment) const {
        const Cells &first = table_.first_rows()[0];
        return count_of(comment) >= std::max(2, table_.width() - 1) && is_numeric_cell(first[0]) &&
               std::all_of(comment.begin() + 1, comment.end(), rank_in) &&
               TableEdge{.cells = {comment.begin(), comment.end()}}.may_be_ranks(1);
    }

    void add_row(Cells &cells) {
        const int row = count_of(side_.cells);
        const int width = filled_width(cells);
        has_empty_row_ = has_empty_row_ || width == 0;
        if (row == 1 && width == 1 && (is_sender_word(cells[0]) || is_receiver_word(cells[0]))) {
            top_.cells[0].insert(0, std::string(cells[0]) + " "); // as pandas names the rows
            return;
        }
        const bool is_remark = count_of(cells) < count_of(top_.cells) &&
                               numbers_among(cells) == 0 && words_among(cells) > 0;
        if (width == 0 || is_remark)
            return;
        if (row == 0 && table_.lacks_corner(cells, table_.first_rows().back())) {
            cells.insert(cells.begin(), "");
            top_.is_labels = side_.is_labels = true;
        }
        check_width(cells);
        top_.cells.resize(std::max(count_of(top_.cells), filled_width(cells)));
        side_.cells.push_back(label_from(cells[0]));
        place_of_row_.push_back(table_.lines().place());
        is_filled_.emplace_back(top_.cells.size());
        for (int column = 0; column < count_of(top_.cells); column++) {
            is_filled_[row][column] = !is_blank_cell(cells[column]);
            if (row == 0)
                top_.cells[column] = label_from(cells[column]);
            else if (column > 0)
                add_cell(row, column, cells[column]);
        }
    }

    static std::string label_from(std::string_view cell) {
        if (cell.size() > longest_label)
            throw Error(quote(cell) + " is too long for a label.",
                        "Keep labels to " + std::to_string(longest_label) + " characters.");
        return std::string(cell);
    }

    void check_width(const Cells &cells) {
        constexpr int most_extra_rows = 8; // labels, and totals of several kinds
        const int columns = count_of(top_.cells);
        const int filled = filled_width(cells);
        if (count_of(cells) < columns || filled > narrowest_row_)
            throw Error("this row has " + counted(filled, "cell") + ", but one above it has " +
                            std::to_string(filled > narrowest_row_ ? narrowest_row_ : columns) +
                            ".",
                        "Give each row a number for each rank, 0 included, also in a triangular "
                        "table.");
        narrowest_row_ = std::min(narrowest_row_, count_of(cells));
        if (count_of(side_.cells) >= narrowest_row_ + most_extra_rows)
            throw Error("there are more rows than the " + counted(columns, "column") + ".",
                        make_it_square);
    }

    void add_cell(int row, int column, std::string_view cell) {
        try {
            if (const double bytes = format_.bytes_in(cell); bytes > 0)
                flows_.add({.from = row, .to = column, .bytes = bytes});
        } catch (const Error &error) {
            throw error.at("column " + std::to_string(table_.margin() + column + 1));
        }
    }

    // Whether the corner stands between two edges of labels, and is no label or traffic itself.
    bool has_free_corner() const {
        const std::string &corner = top_.cells[0];
        const bool top_words = top_.has_words();
        if (is_numeric_cell(corner) || top_.cells.size() < 2 || side_.cells.size() < 2)
            return false;
        if (top_words || side_.has_words())
            return is_blank_cell(corner) ||
                   has_digit(corner) != has_digit((top_words ? top_ : side_).cells[1]);
        const auto is_full = [](const TableEdge &edge) {
            return std::none_of(edge.cells.begin() + 1, edge.cells.end(), is_blank_cell);
        };
        // A blank corner may also be the first of a blank diagonal.
        return (top_.may_be_ranks(1) && side_.may_be_ranks(1)) ||
               (corner.empty() && is_full(top_) && is_full(side_) && is_filled_[1][1]);
    }

    void find_labels() {
        const bool has_both = top_.is_labels || has_free_corner();
        top_.is_labels = has_both || top_.has_words();
        side_.is_labels = has_both || side_.has_words();
        // Ranks along one edge alone show by the one row or column that they add to a square.
        const int surplus = count_of(side_.places(top_)) - count_of(top_.places(side_));
        if (surplus == 1 && top_.may_be_ranks(side_.is_labels ? 1 : 0))
            top_.is_labels = true;
        if (surplus == -1 && side_.may_be_ranks(top_.is_labels ? 1 : 0))
            side_.is_labels = true;
    }

    void add_edges() {
        for (const int row : side_.places(top_)) {
            from_source(place_of_row_[row], [&] {
                if (!side_.is_labels)
                    add_cell(row, 0, side_.cells[row]);
                for (int column = 1; row == 0 && column < count_of(top_.cells); column++)
                    add_cell(0, column, top_.cells[column]);
            });
        }
    }

    Matrix finish(std::optional<int> ranks) {
        const auto rows = side_.places(top_);
        auto columns = top_.places(side_);
        const int size = count_of(rows);
        // The last ranks may receive nothing, in a table that leaves out its zeros.
        if (!top_.is_labels && blanks_among(rows, columns).all() > 0)
            for (int i = count_of(top_.cells); i < narrowest_row_ && count_of(columns) < size; i++)
                columns.push_back(i);
        const BlankCells blanks = blanks_among(rows, columns);
        if (has_empty_row_ && blanks.all() > 0 && !side_.is_labels)
            throw Error("an empty row may be a gap, or a rank that sends nothing.",
                        "Remove it, or fill it with 0.");
        if (size == 0 || size != count_of(columns) || size != ranks.value_or(size))
            throw Error("the table has " + counted(size, "row") + " of " +
                            counted(count_of(columns), "number") +
                            (ranks ? ", but there are " + counted(*ranks, "slot") : "") + ".",
                        make_it_square);
        Traffic traffic = traffic_among(rows, columns);
        if (size + (top_.is_labels ? 1 : 0) < count_of(side_.cells) ||
            size + (side_.is_labels ? 1 : 0) < count_of(top_.cells))
            notes_.emplace_back("totals left out");
        if (size == 3 && !side_.is_labels)
            notes_.emplace_back("if it is a list of pairs, head it with sender,receiver,bytes");
        if (blanks.leave_a_triangle(size)) {
            add_other_direction(traffic);
            notes_.emplace_back("one triangle, taken for both directions");
        } else if (blanks.all() > 0) {
            notes_.push_back(counted(blanks.all(), "blank cell") + " taken as 0");
        }
        traffic.merge();
        return {.traffic = std::move(traffic), .form = "a table", .notes = notes_};
    }

    Traffic traffic_among(const std::vector<int> &rows, const std::vector<int> &columns) {
        const int size = count_of(rows);
        const LabelledRanks labelled =
            ranks_from_labels(side_.labels(top_), top_.labels(side_), size);
        if (!std::is_sorted(labelled.of_rows.begin(), labelled.of_rows.end()) ||
            !std::is_sorted(labelled.of_columns.begin(), labelled.of_columns.end()))
            notes_.emplace_back("put in order by its labels");
        const bool is_transposed = has_receivers_in_rows(rows[0], columns[0]);
        if (is_transposed)
            notes_.emplace_back("its rows are the receivers");
        std::vector<int> rank_of_row(side_.cells.size(), -1);
        std::vector<int> rank_of_column(narrowest_row_, -1);
        for (int i = 0; i < size; i++) {
            rank_of_row[rows[i]] = labelled.of_rows[i];
            rank_of_column[columns[i]] = labelled.of_columns[i];
        }
        Traffic traffic = flows_.finish(size);
        std::size_t kept = 0;
        for (Flow flow : traffic.flows) {
            flow.from = rank_of_row[flow.from];
            flow.to = rank_of_column[flow.to];
            if (is_transposed)
                std::swap(flow.from, flow.to);
            if (flow.from >= 0 && flow.to >= 0)
                traffic.flows[kept++] = flow;
        }
        traffic.flows.resize(kept);
        return traffic;
    }

    // A corner such as "to \ from" says so, or rows "to 3" under columns "from 3".
    bool has_receivers_in_rows(int row, int column) const {
        const Words corner = parts_of_label(top_.cells[0]);
        const Words edges = parts_of_label(side_.cells[row] + " " + top_.cells[column]);
        const auto names_receiver_first = [](const Words &parts) {
            const auto sender = std::find_if(parts.begin(), parts.end(), is_sender_word);
            return sender != parts.end() && std::any_of(parts.begin(), sender, is_receiver_word);
        };
        return names_receiver_first(corner) || names_receiver_first(edges);
    }

    BlankCells blanks_among(const std::vector<int> &rows, const std::vector<int> &columns) const {
        BlankCells blanks;
        for (int i = 0; i < count_of(rows); i++) {
            const auto &is_filled = is_filled_[rows[i]];
            for (int j = 0; j < count_of(columns); j++)
                if (columns[j] >= count_of(is_filled) || !is_filled[columns[j]])
                    (j > i ? blanks.above : j < i ? blanks.below : blanks.on_diagonal)++;
        }
        return blanks;
    }

    Table &table_;
    NumberFormat format_;
    Words notes_;
    TableEdge top_;
    TableEdge side_;
    std::vector<std::vector<bool>> is_filled_; // by row and column
    Words place_of_row_;
    int narrowest_row_ = INT_MAX;
    bool has_empty_row_ = false;
    FlowCollector flows_; // from a row to a column
};

} // namespace

Matrix read_dense_matrix(Table &table, std::optional<int> ranks) {
    return DenseReader(table).read(ranks);
}

} // namespace radixrank
