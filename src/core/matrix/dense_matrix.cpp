#include "core/matrix/dense_matrix.hpp"

#include "core/base/random.hpp"
#include "core/matrix/table_frame.hpp"
#include "core/matrix/table_labels.hpp"
#include "core/matrix/table_start.hpp"
#include "core/matrix/thinning.hpp"

#include <climits>

namespace radixrank {
namespace {

// Labels, and totals of several kinds.
constexpr int most_extra_rows = 8;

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

// Pictures of a matrix often have rank 0 at the bottom. Few ranks send to themselves, so without
// labels that shows as the wrong diagonal being empty.
void check_rows_run_down(const Traffic &traffic, Words &notes) {
    const int last = traffic.ranks - 1;
    const auto any_flow = [&](auto test) {
        return std::any_of(traffic.flows.begin(), traffic.flows.end(), test);
    };
    if (traffic.ranks < 4 || any_flow([&](const Flow &f) { return f.from + f.to == last; }) ||
        !any_flow([](const Flow &f) { return f.from == f.to; }))
        return;
    // These sums are 0 if each pair that talks one way also talks the other.
    const auto one_way = [](std::uint64_t from, std::uint64_t to) {
        return scrambled(from << 32 | to) - scrambled(to << 32 | from);
    };
    std::uint64_t as_written = 0;
    std::uint64_t turned_over = 0;
    for (const Flow &flow : traffic.flows) {
        as_written += one_way(flow.from, flow.to);
        turned_over += one_way(last - flow.from, flow.to);
    }
    if (turned_over == 0 && as_written != 0)
        throw Error("the rows seem to run from the bottom up: only so does each pair talk both "
                    "ways, and no rank to itself.",
                    "Label the rows and columns with their ranks, or put rank 0's row first.");
    notes.emplace_back("ranks send to themselves, so check that rank 0's row is the first");
}

class DenseReader {
public:
    explicit DenseReader(Table &table)
        : table_(table), start_(TableStart::of(table)),
          format_(table.number_format(start_.line, notes_)) {
        edges_.unit = format_.bytes_in("1");
    }

    Matrix read(std::optional<int> ranks) {
        const std::string path = printable(table_.lines().path());
        if (Cells header = start_.comment; !header.empty())
            from_source(path, [&] { add_row(header); });
        table_.each_row(start_.line, [&](Cells &cells) { add_row(cells); });
        edges_.empty_columns = narrowest_row_ - count_of(edges_.columns);
        check_stray_words(nullptr);
        const TableFrame frame = from_source(path, [&] { return frame_of(edges_, ranks); });
        check_stray_words(&frame);
        return from_source(path, [&] { return finish(frame, ranks); });
    }

private:
    void add_row(Cells &cells) {
        const int row = count_of(edges_.rows);
        if (filled_width(cells) == 0) {
            follows_empty_row_ = true;
            return;
        }
        if (row > 0 && is_remark(cells))
            return;
        has_empty_row_ = has_empty_row_ || follows_empty_row_;
        remove_margin(cells);
        if (!start_.label_word.empty() && cells.size() > 1 && cells[0] == start_.label_word)
            cells.erase(cells.begin());
        if (row == 0 && start_.lacks_corner)
            cells.insert(cells.begin(), "");
        const int width = filled_width(cells);
        check_width(width, count_of(cells));
        edges_.rows.emplace_back();
        place_of_row_.push_back(table_.lines().place());
        is_filled_.emplace_back(std::max(width, count_of(edges_.columns)));
        if (width > count_of(edges_.columns)) {
            edges_.columns.resize(width);
            for (TableLine &line : edges_.rows)
                line.last = 0;
        }
        const int columns = count_of(edges_.columns);
        for (int column = 0; column < columns; column++)
            add_cell(row, column, cells[column]);
        edges_.has_blank_last_cell = is_blank_cell(cells[columns - 1]);
        if (row < columns && !is_blank_cell(cells[row]))
            edges_.has_blank_diagonal = false;
    }

    // Words below the table, or the line on which pandas names the rows.
    bool is_remark(const Cells &cells) {
        if (edges_.rows.size() == 1 && filled_width(cells) == start_.margin + 1) {
            const auto name = cells[start_.margin];
            if (is_sender_word(name) || is_receiver_word(name)) {
                edges_.rows[0].label.insert(0, std::string(name) + " ");
                return true;
            }
        }
        return count_of(cells) - start_.margin < count_of(edges_.columns) &&
               std::none_of(cells.begin(), cells.end(), is_numeric_cell) &&
               std::any_of(cells.begin(), cells.end(), is_word_cell);
    }

    void remove_margin(Cells &cells) const {
        const auto end = cells.begin() + std::min(start_.margin, count_of(cells));
        if (std::any_of(cells.begin(), end, [](auto cell) { return !cell.empty(); }))
            throw Error("this row starts left of those above it.",
                        "Give each row a number for each rank, 0 included.");
        cells.erase(cells.begin(), end);
    }

    void check_width(int filled, int with_empty_cells) {
        const int columns = count_of(edges_.columns);
        if (with_empty_cells < columns || filled > narrowest_row_)
            throw Error("this row has " + counted(filled, "cell") + ", but one above it has " +
                            std::to_string(filled > narrowest_row_ ? narrowest_row_ : columns) +
                            ".",
                        "Give each row a number for each rank, 0 included, also in a triangular "
                        "table.");
        narrowest_row_ = std::min(narrowest_row_, with_empty_cells);
        if (count_of(edges_.rows) > narrowest_row_ + most_extra_rows)
            throw Error(
                "there are more rows than the " + counted(columns, "column") + ".",
                "A matrix is square. Head a list of pairs with sender, receiver and bytes.");
    }

    void add_cell(int row, int column, std::string_view cell) {
        const bool may_be_label = row == 0 || column == 0;
        const bool is_blank = is_blank_cell(cell);
        double bytes = 0;
        try {
            if (may_be_label && cell.size() > longest_label)
                throw Error(quote(cell) + " is too long for a label.",
                            "Keep labels to " + std::to_string(longest_label) + " characters.");
            bytes = is_blank || (may_be_label && is_word_cell(cell)) ? 0 : format_.bytes_in(cell);
        } catch (const Error &error) {
            throw error.at("column " + std::to_string(start_.margin + column + 1));
        }
        const auto add_to = [&](TableLine &line, bool is_first) {
            if (is_first)
                line = {.label = std::string(cell), .first = bytes};
            line.last = bytes;
            line.sum += bytes;
        };
        add_to(edges_.rows[row], column == 0);
        add_to(edges_.columns[column], row == 0);
        edges_.blank_cells += is_blank ? 1 : 0;
        is_filled_[row][column] = !is_blank;
        if (bytes > 0)
            flows_.add({.from = row, .to = column, .bytes = bytes});
    }

    Matrix finish(const TableFrame &frame, std::optional<int> ranks) {
        const int size = count_of(frame.rows);
        const LabelledRanks labelled =
            ranks_from_labels(frame.row_labels, frame.column_labels, size);
        const BlankCells blanks = blank_cells_in(frame);
        if (has_empty_row_ && blanks.all() > 0 && !frame.has_side_labels)
            throw Error("an empty row may be a gap, or a rank that sends nothing.",
                        "Remove it, or fill it with 0.");
        check_matrix_size(size, ranks);
        notes_.insert(notes_.end(), labelled.notes.begin(), labelled.notes.end());
        if (frame.has_totals)
            notes_.emplace_back("totals left out");

        Traffic traffic = traffic_in(frame, labelled);
        if (blanks.leave_a_triangle(size)) {
            add_other_direction(traffic);
            notes_.emplace_back("one triangle, taken for both directions");
        } else if (blanks.all() > 0) {
            notes_.push_back(counted(blanks.all(), "blank cell") + " taken as 0");
        }
        if (!frame.has_side_labels && !traffic.estimated)
            check_rows_run_down(traffic, notes_);
        traffic.merge();
        return {.traffic = std::move(traffic), .form = "a table", .notes = notes_};
    }

    // A word in the first row or column, among numbers. Before the frame is known, the last of
    // them may still name a total.
    void check_stray_words(const TableFrame *frame) const {
        const std::string &corner = edges_.rows[0].label;
        if (frame && !frame->has_top_labels && !frame->has_side_labels && is_word_cell(corner))
            throw not_a_number(corner, 0, 0);
        for (const bool of_rows : {false, true}) {
            const auto &lines = of_rows ? edges_.rows : edges_.columns;
            const int last = count_of(lines) - 1;
            const bool may_end_in_total =
                frame ? (of_rows ? frame->rows : frame->columns).back() != last
                      : !is_numeric_cell(corner);
            const int end = are_word_labels(lines) ? 0 : may_end_in_total ? last : last + 1;
            for (int i = 1; i < end; i++)
                if (is_word_cell(lines[i].label))
                    throw not_a_number(lines[i].label, of_rows ? i : 0, of_rows ? 0 : i);
        }
    }

    Error not_a_number(const std::string &cell, int row, int column) const {
        return Error(quote(cell) + " is not a number.", "Write the bytes sent, or 0 for none.")
            .at(place_of_row_[row] + ": column " + std::to_string(start_.margin + column + 1));
    }

    Traffic traffic_in(const TableFrame &frame, const LabelledRanks &labelled) {
        const int size = count_of(frame.rows);
        std::vector<int> rank_of_row(edges_.rows.size(), -1);
        std::vector<int> rank_of_column(narrowest_row_, -1);
        for (int i = 0; i < size; i++) {
            rank_of_row[frame.rows[i]] = labelled.of_rows[i];
            rank_of_column[frame.columns[i]] = labelled.of_columns[i];
        }
        const bool is_transposed =
            has_receivers_in_rows(edges_.rows[0].label, frame.row_labels, frame.column_labels);
        if (is_transposed)
            notes_.emplace_back("its rows are the receivers");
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

    BlankCells blank_cells_in(const TableFrame &frame) const {
        const int size = count_of(frame.rows);
        BlankCells blanks;
        for (int i = 0; i < size && edges_.blank_cells + edges_.empty_columns > 0; i++) {
            const auto &is_filled = is_filled_[frame.rows[i]];
            for (int j = 0; j < size; j++)
                if (frame.columns[j] >= count_of(is_filled) || !is_filled[frame.columns[j]])
                    (j > i ? blanks.above : j < i ? blanks.below : blanks.on_diagonal)++;
        }
        return blanks;
    }

    Table &table_;
    Words notes_;
    TableStart start_;
    NumberFormat format_;
    TableEdges edges_;
    std::vector<std::vector<bool>> is_filled_; // by row and column
    Words place_of_row_;
    int narrowest_row_ = INT_MAX;
    bool follows_empty_row_ = false;
    bool has_empty_row_ = false;
    FlowCollector flows_;
};

} // namespace

Matrix read_dense_matrix(Table &table, std::optional<int> ranks) {
    return DenseReader(table).read(ranks);
}

} // namespace radixrank
