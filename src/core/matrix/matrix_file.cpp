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

Matrix read_any_form(LineReader &lines, std::optional<int> ranks) {
    if (is_matrix_market(lines))
        return read_matrix_market(lines, ranks);
    PreviewedLines previewed(lines);
    if (is_monitoring_output(previewed))
        return read_monitoring_output(previewed, ranks);
    Table table(previewed);
    auto list = read_pair_list(table, ranks);
    return list ? std::move(*list) : read_dense_matrix(table, ranks);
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
