// Traffic matrices in files, in any of the forms that docs/matrices.md describes.
#pragma once

#include "core/base/file.hpp"
#include "core/matrix/matrix.hpp"

namespace radixrank {

// For a matrix from elsewhere. Those in a recording's folder may be of any length.
constexpr std::size_t longest_matrix_file = 1024 * mebibyte;

// The entries become the flows' bytes, and are thinned if there are more than FlowCollector keeps.
// If `ranks` is given, a matrix of another size is refused.
Matrix read_matrix(const std::string &path, std::optional<int> ranks);

} // namespace radixrank
