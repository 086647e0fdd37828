// Traffic matrices in files, sender by receiver: Matrix Market, or a dense table of numbers.
#pragma once

#include "core/base/line_reader.hpp"
#include "core/traffic/traffic.hpp"

namespace radixrank {

// For a matrix from elsewhere. Those in a recording's folder may be of any length.
constexpr std::size_t longest_matrix_file = 1024 * mebibyte;

// The entries become the flows' bytes, and are thinned if there are more than FlowCollector keeps.
// If `ranks` is given, a matrix of another size is refused.
Traffic read_matrix(const std::string &path, std::optional<int> ranks);
Traffic read_matrix(LineReader &lines, std::optional<int> ranks);

} // namespace radixrank
