// Whether a user has given a launch an order of its own, which a site's LEARN must not undo.
#pragma once

#include "core/base/text.hpp"
#include "core/base/variables.hpp"

namespace radixrank {

// `radixrank bind --map` sets it.
constexpr const char *pinned_by_map_variable = "PINNED_BY_RADIXRANK_MAP";

// What shows it, such as a variable's name; empty if nothing does. `options` is the launcher's
// command line, and `nodes` has each rank's, numbered as they first come.
std::string own_order_of_launch(const Variables &variables, const Words &options,
                                const std::vector<int> &nodes);

} // namespace radixrank
