#include "core/matrix/matrix_file.hpp"

#include "core/matrix/dense_matrix.hpp"
#include "core/matrix/matrix_market.hpp"
#include "core/matrix/monitoring.hpp"
#include "core/matrix/pair_list.hpp"
#include "core/matrix/thinning.hpp"

namespace radixrank {
namespace {

Matrix read_matrix_market(LineReader &lines, std::optional<int> ranks) {
    MarketReader reader(lines, ranks);
    FlowCollector flows;
    while (const auto flow = reader.next())
        flows.add(*flow);
    Matrix matrix{.traffic = flows.finish(reader.ranks()), .form = "a Matrix Market file"};
    matrix.traffic.merge();
    return matrix;
}

// Nothing if it is no list, or names so few of its ranks that it is more likely a faulty matrix.
std::optional<Matrix> as_short_list(Table &table, const PairColumns &columns,
                                    std::optional<int> ranks) {
    try {
        Matrix list = read_pair_list(table, columns, ranks);
        std::vector<bool> talks(list.traffic.ranks);
        for (const Flow &flow : list.traffic.flows)
            talks[flow.from] = talks[flow.to] = true;
        if (ranks || !contains(talks, false))
            return list;
    } catch (const Error &) {
        return std::nullopt;
    }
    return std::nullopt;
}

// A few rows of three numbers are a matrix unless they cannot be one.
Matrix read_matrix_or_short_list(Table &table, const PairColumns &columns,
                                 std::optional<int> ranks) {
    auto list = as_short_list(table, columns, ranks);
    try {
        Matrix matrix = read_dense_matrix(table, ranks);
        if (list)
            matrix.notes.emplace_back(
                "if it is a list of pairs, head it with sender,receiver,bytes");
        return matrix;
    } catch (const Error &) {
        if (!list)
            throw;
        return std::move(*list);
    }
}

Matrix read_table(Table &table, std::optional<int> ranks) {
    if (const auto columns = PairColumns::from_header(table))
        return read_pair_list(table, *columns, ranks);
    const auto columns = PairColumns::by_position(table);
    if (!columns)
        return read_dense_matrix(table, ranks);
    constexpr int most_rows_of_a_matrix = 5; // three, with labels and totals
    const auto &rows = table.first_rows();
    const auto is_pair = [&](const TableRow &row) {
        return row.line >= columns->first_line && row.numbers() > 0;
    };
    if (!table.lines().is_all_previewed() || !columns->header.empty() ||
        std::count_if(rows.begin(), rows.end(), is_pair) > most_rows_of_a_matrix)
        return read_pair_list(table, *columns, ranks);
    return read_matrix_or_short_list(table, *columns, ranks);
}

Matrix read_any_form(LineReader &lines, std::optional<int> ranks) {
    if (is_matrix_market(lines))
        return read_matrix_market(lines, ranks);
    PreviewedLines previewed(lines);
    if (is_monitoring_output(previewed))
        return read_monitoring_output(previewed, ranks);
    Table table(previewed);
    return read_table(table, ranks);
}

} // namespace

Matrix read_matrix(const std::string &path, std::optional<int> ranks) {
    if (!monitoring_files(path).empty())
        return read_monitoring_files(path, longest_matrix_file, ranks);
    LineReader lines(path, longest_matrix_file);
    Matrix matrix = read_any_form(lines, ranks);
    matrix.checksum = lines.checksum();
    return matrix;
}

} // namespace radixrank
