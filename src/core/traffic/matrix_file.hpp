// Traffic matrices in files, sender by receiver: Matrix Market, or a dense table of numbers.
#pragma once

#include "core/traffic/traffic.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace radixrank {

// The entries become the flows' bytes. `path` is for messages. If `ranks` is given, a matrix of
// another size is refused.
Traffic parse_matrix(std::string_view text, const std::string &path, std::optional<int> ranks);

std::string read_matrix_text(const std::string &path);
Traffic read_matrix(const std::string &path, std::optional<int> ranks);

// Matrix Market text of the whole numbers in one field of the flows. Zeros are left out.
std::string matrix_text(const Traffic &traffic, double Flow::*field, const std::string &comment);

} // namespace radixrank
