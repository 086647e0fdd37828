// From the settings and a job's processes to each process's new rank.
#pragma once

#include "core/advice/advice.hpp"
#include "core/config/settings.hpp"
#include "core/topology/detect.hpp"
#include "core/topology/gpu.hpp"

namespace radixrank {

struct LearntChoice {
    std::optional<Map> map; // nothing for the launcher's order
    std::string text;
};

// By launcher rank.
struct Job {
    std::vector<Position> positions;
    std::vector<int> programs; // equal for processes that may trade ranks, and below their number
    std::vector<std::string> cores = {}; // empty unless hwloc has located the processes

    // By node; they may be empty.
    std::vector<std::string> hosts = {};
    std::vector<std::string> slurm_names = {};
    std::vector<std::string> slurm_addresses = {}; // these two as in tiers.hpp
    std::vector<std::string> slingshot_addresses = {};
    std::vector<std::vector<Gpu>> gpus = {};

    GroupPlacer place = {};
    std::function<LearntChoice(const Placement &launch)> ask_learner = {};
    JobIdentity identity = {};
};

struct Plan {
    Detection job;                     // under the stated hierarchy, if there is one
    bool detected = true;              // false if there is
    std::vector<int> ranks_by_process; // by launcher rank, the new one
    std::optional<Order> order = {};   // if the map came from one
    std::string choice = {};           // what auto or LEARN chose
    std::vector<Gpu> gpus = {};        // by launcher rank, if they were asked for
    std::vector<std::string> warnings = {};
    std::string why_not_sites_network = {}; // if the site has one that was left out

    // Of the new ranks.
    Placement placement() const;

    // How many processes get another rank than the launcher gave them.
    int moved() const;
};

// False if the plan does not depend on the processes' locations, so that hwloc need not run.
// A program that is `linked` to us may ask for them.
bool needs_locations(const Settings &settings, bool linked = false);

// COSTS and APART, for a job on `layout`.
AdviceOptions advice_options(const Settings &settings, const Layout &layout);

Plan make_plan(const Settings &settings, const Job &job);

// For RADIXRANK_VERBOSE: one line, and one for each value from the site config.
std::string summary(const Settings &settings, const Plan &plan);

} // namespace radixrank
