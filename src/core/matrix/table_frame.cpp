#include "core/matrix/table_frame.hpp"

#include "core/base/error.hpp"
#include "core/matrix/table_labels.hpp"
#include "core/matrix/table_numbers.hpp"

#include <cmath>
#include <set>

namespace radixrank {
namespace {

using TableLines = std::vector<TableLine>;

// numpy writes the label 3 as 3.000e+00.
std::optional<int> whole_label(const TableLine &line, double unit) {
    const double value = line.first / unit;
    if (!is_numeric_cell(line.label) || value != std::floor(value) || value > 1e9)
        return std::nullopt;
    return static_cast<int>(value);
}

// The labels from `first` on as whole numbers, but for those of totals. Empty if they are not.
std::vector<int> whole_labels(const TableLines &lines, int first, double unit) {
    std::vector<int> numbers;
    for (int i = first; i < count_of(lines); i++) {
        const bool is_last = i + 1 == count_of(lines);
        if (const auto number = whole_label(lines[i], unit))
            numbers.push_back(*number);
        else if (!is_total_label(lines[i].label) && !(is_last && !is_numeric_cell(lines[i].label)))
            return {};
    }
    return numbers;
}

// They may have gaps, which are refused later.
bool may_be_ranks(const std::vector<int> &numbers) {
    const std::set<int> distinct(numbers.begin(), numbers.end());
    return !numbers.empty() && distinct.size() == numbers.size() &&
           *distinct.rbegin() <= 2 * count_of(numbers);
}

// Whether each of `lines` ends in the sum of its other cells, to the rounding of a spreadsheet.
bool end_in_their_sums(const TableLines &all, const std::vector<int> &lines, bool have_labels) {
    double total = 0;
    for (const int i : lines) {
        const TableLine &line = all[i];
        const double others = line.sum - line.last - (have_labels ? line.first : 0);
        if (std::abs(others - line.last) > 2e-3 * line.last + 1e-12 * line.sum)
            return false;
        total += line.last;
    }
    return total > 0;
}

class FrameFinder {
public:
    FrameFinder(const TableEdges &edges, std::optional<int> ranks) : edges_(edges), ranks_(ranks) {}

    TableFrame find() const {
        const bool top_words = are_word_labels(edges_.columns);
        const bool side_words = are_word_labels(edges_.rows);
        if (is_labelled_corner(top_words, side_words))
            return checked(with_labels(true, true));
        // Ranks' numbers along the top or the side show only by the table's shape.
        std::optional<TableFrame> best;
        for (const auto &[top, side] :
             {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
            const bool top_fits = top_words ? top : !top || is_numbered(edges_.columns, side);
            const bool side_fits = side_words ? side : !side || is_numbered(edges_.rows, top);
            if (!top_fits || !side_fits)
                continue;
            TableFrame frame = with_labels(top, side);
            if (!is_square(frame))
                continue;
            if (!best || (frame.has_unlabelled_totals && !best->has_unlabelled_totals) ||
                (top && side && !top_words && !side_words && is_under_numeric_corner(frame)))
                best = std::move(frame);
        }
        return best ? *best : checked(padded(with_labels(top_words, side_words)));
    }

private:
    static bool is_square(const TableFrame &frame) {
        return !frame.rows.empty() && frame.rows.size() == frame.columns.size();
    }

    bool is_numbered(const TableLines &lines, bool after_corner) const {
        return is_numbering(whole_labels(lines, after_corner ? 1 : 0, edges_.unit));
    }

    // A corner that is blank may also be the first 0 of a table that leaves them all out.
    bool is_labelled_corner(bool top_words, bool side_words) const {
        const std::string &corner = edges_.rows[0].label;
        const auto top = whole_labels(edges_.columns, 1, edges_.unit);
        const auto side = whole_labels(edges_.rows, 1, edges_.unit);
        if (is_numeric_cell(corner) || (!top_words && top.empty()) || (!side_words && side.empty()))
            return false;
        if (is_word_cell(corner))
            return top_words == side_words &&
                   (top_words || (may_be_ranks(top) && may_be_ranks(side)));
        if (top_words || side_words)
            return true;
        if (edges_.has_blank_diagonal && ranks_ == count_of(edges_.rows))
            return false;
        const bool is_only_blank = edges_.blank_cells == 1 && !edges_.has_blank_last_cell;
        return is_only_blank || (may_be_ranks(top) && may_be_ranks(side));
    }

    // The first row and column count up, but may also be traffic.
    bool is_under_numeric_corner(const TableFrame &frame) const {
        if (!ranks_ && frame.rows.size() >= 3 && contains(frame.row_labels, "0") &&
            contains(frame.column_labels, "0"))
            throw Error("the first row and column may be the ranks' numbers, or traffic.",
                        "Empty the corner if they are labels, or state the whole hierarchy.");
        return ranks_ == count_of(frame.rows);
    }

    TableFrame with_labels(bool top, bool side) const {
        TableFrame frame;
        frame.has_top_labels = top;
        frame.has_side_labels = side;
        const auto without_totals = [&](const TableLines &lines, int first, bool labelled) {
            std::vector<int> kept;
            for (int i = first; i < count_of(lines); i++) {
                if (labelled && is_total_label(lines[i].label))
                    frame.has_totals = true;
                else
                    kept.push_back(i);
            }
            return kept;
        };
        frame.rows = without_totals(edges_.rows, top ? 1 : 0, side);
        frame.columns = without_totals(edges_.columns, side ? 1 : 0, top);
        drop_unlabelled_totals(frame);
        const auto labels_of = [&](const TableLines &lines, const std::vector<int> &kept) {
            Words labels;
            for (const int i : kept) {
                const auto number = whole_label(lines[i], edges_.unit);
                labels.push_back(number ? std::to_string(*number) : lines[i].label);
            }
            return labels;
        };
        if (side)
            frame.row_labels = labels_of(edges_.rows, frame.rows);
        if (top)
            frame.column_labels = labels_of(edges_.columns, frame.columns);
        return frame;
    }

    // The last row or column, or both, if they hold the sums and a square is left.
    void drop_unlabelled_totals(TableFrame &frame) const {
        const auto may_go = [](const TableLines &lines, const std::vector<int> &kept,
                               bool labelled) {
            return kept.size() > 2 && kept.back() + 1 == count_of(lines) &&
                   (!labelled ||
                    lines.back().label.find_first_of("0123456789") == std::string::npos);
        };
        const int surplus = count_of(frame.rows) - count_of(frame.columns);
        const bool drops_row = surplus >= 0;
        const bool drops_column = surplus <= 0;
        if (std::abs(surplus) > 1 ||
            (drops_row && !may_go(edges_.rows, frame.rows, frame.has_side_labels)) ||
            (drops_column && !may_go(edges_.columns, frame.columns, frame.has_top_labels)))
            return;
        const std::vector<int> rows(frame.rows.begin(), frame.rows.end() - (drops_row ? 1 : 0));
        const std::vector<int> columns(frame.columns.begin(),
                                       frame.columns.end() - (drops_column ? 1 : 0));
        if ((drops_row && !end_in_their_sums(edges_.columns, columns, frame.has_top_labels)) ||
            (drops_column && !end_in_their_sums(edges_.rows, rows, frame.has_side_labels)))
            return;
        if (surplus == 0 && !has_grand_total(frame))
            return;
        frame.rows = rows;
        frame.columns = columns;
        frame.has_totals = frame.has_unlabelled_totals = true;
    }

    // Without one, the last rank may just pass on what the others send.
    bool has_grand_total(const TableFrame &frame) const {
        const int size = count_of(frame.rows);
        if (size <= 3 && ranks_ != size - 1)
            return false;
        if (edges_.has_blank_last_cell)
            return ranks_ ? *ranks_ == size - 1 : !edges_.has_blank_diagonal;
        return end_in_their_sums(edges_.rows, {frame.rows.back()}, frame.has_side_labels);
    }

    // The last ranks may receive nothing, in a table that leaves out its zeros.
    TableFrame padded(TableFrame frame) const {
        const int lacking = count_of(frame.rows) - count_of(frame.columns);
        if (!frame.has_top_labels && edges_.blank_cells > 0 && lacking <= edges_.empty_columns)
            for (int i = 0; i < lacking; i++)
                frame.columns.push_back(count_of(edges_.columns) + i);
        return frame;
    }

    static TableFrame checked(TableFrame frame) {
        if (is_square(frame))
            return frame;
        check_same_ranks(frame.row_labels, frame.column_labels);
        const int rows = count_of(frame.rows);
        const int columns = count_of(frame.columns);
        throw Error("the matrix has " + counted(rows, "row") + " of " + counted(columns, "number") +
                        ".",
                    "It must have a row and a column for each rank. Is it cut short?\n"
                    "Label totals as Total. Head a list of pairs with sender, receiver and bytes.");
    }

    const TableEdges &edges_;
    std::optional<int> ranks_;
};

} // namespace

bool are_word_labels(const TableLines &lines) {
    int words = 0;
    for (std::size_t i = 1; i < lines.size(); i++) {
        if (is_word_cell(lines[i].label) && is_total_label(lines[i].label))
            return true;
        words += is_word_cell(lines[i].label) ? 1 : 0;
    }
    const bool has_numeric_corner = is_numeric_cell(lines[0].label);
    return !has_numeric_corner && 2 * words >= count_of(lines) - 1 && words > 0;
}

TableFrame frame_of(const TableEdges &edges, std::optional<int> ranks) {
    return FrameFinder(edges, ranks).find();
}

} // namespace radixrank
