// The orders that `compare` and `bench` try.
#pragma once

#include "core/config/settings.hpp"
#include "core/plan/report.hpp"
#include "core/recording/recording.hpp"

#include <optional>

namespace radixrank {

// Each argument is one order, or several with commas between, as in "spread,1-0-2". Throws if one
// cannot be read.
std::vector<std::string> split_orders(const std::vector<std::string> &arguments);

// Throws if one of them does not fit.
void check_orders(const std::vector<std::string> &orders, const Layout &layout);

// At most `limit` orders that differ from each other, and from the placement in `baseline`.
std::vector<std::string> other_orders(const Report &baseline, int limit,
                                      std::optional<int> group_size);

struct AdvisedOrder {
    std::string order;
    std::string name;        // as `advise` prints it, or for a map as a user would write it
    std::string description; // what `advise` calls a map
};

// The `limit` best predicted placements that differ likewise. Those that are no order of the
// hierarchy become map files in `folder`.
std::vector<AdvisedOrder> advised_orders(const Recording &recording, const Report &baseline,
                                         const Settings &settings, int limit,
                                         const std::string &folder);

} // namespace radixrank
