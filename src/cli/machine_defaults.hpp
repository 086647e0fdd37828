// What advise and map take from the settings, and so from the site config, in place of an option.
// Each value that is used is named on standard error.
#pragma once

#include "cli/command.hpp"
#include "core/advice/costs.hpp"

namespace radixrank {

// Those of a typical cluster, if the settings name none.
LevelCosts default_costs(const std::vector<Level> &levels);

// Adds --network and --routes if the arguments name hosts and no switches. Drops one that is
// "none".
Arguments with_default_network(Arguments arguments);

} // namespace radixrank
