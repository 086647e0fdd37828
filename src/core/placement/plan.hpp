// From the settings and a job's processes to each process's new rank.
#pragma once

#include "core/config/settings.hpp"
#include "core/order/map.hpp"
#include "core/topology/detect.hpp"

namespace radixrank {

// By launcher rank.
struct Job {
    std::vector<Position> positions;
    std::vector<int> programs; // equal for processes that may trade ranks, and below their number
};

struct Plan {
    Layout layout;
    bool detected;              // false if the layout is the stated hierarchy
    std::optional<Order> order; // if the map came from one
    std::vector<int> processes_by_slot;
    std::vector<int> ranks_by_process;
    std::vector<std::string> warnings;

    // How many processes get another rank than the launcher gave them.
    int moved() const;
};

// False if the plan does not depend on the processes' locations, so that hwloc need not run.
bool needs_locations(const Settings &settings);

Plan make_plan(const Settings &settings, const Job &job);

// The map that a spec gives; for `none`, that of a block launch. Names that `blindness` rules out
// are refused.
Map map_of(const OrderSpec &spec, const Layout &layout, const Blindness &blindness = {});

// One line for RADIXRANK_VERBOSE.
std::string summary(const Settings &settings, const Plan &plan);

} // namespace radixrank
