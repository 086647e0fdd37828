#include "core/traffic/matrix_file.hpp"

#include "core/traffic/dense_matrix.hpp"
#include "core/traffic/matrix_market.hpp"
#include "core/traffic/thinning.hpp"

namespace radixrank {

Traffic read_matrix(const std::string &path, std::optional<int> ranks) {
    LineReader lines(path, longest_matrix_file);
    return read_matrix(lines, ranks);
}

Traffic read_matrix(LineReader &lines, std::optional<int> ranks) {
    if (!is_matrix_market(lines))
        return read_dense_matrix(lines, ranks);
    MarketReader reader(lines, ranks);
    FlowCollector flows;
    while (const auto flow = reader.next())
        flows.add(*flow);
    Traffic traffic = flows.finish(reader.ranks());
    traffic.merge();
    return traffic;
}

} // namespace radixrank
