// From the settings and a machine to each process's new rank. Nothing here writes a file.
#pragma once

#include "core/advice/advice.hpp"
#include "core/config/settings.hpp"
#include "core/plan/job_network.hpp"
#include "core/topology/gpu.hpp"

namespace radixrank {

struct LearntChoice {
    std::vector<int> ranks_by_process = {}; // empty for the launcher's order
    std::string text = {};
};

// By launcher rank.
struct Job {
    std::vector<Position> positions = {};
    // Equal for processes that may trade ranks, and below their number; empty if all may.
    std::vector<int> programs = {};
    std::vector<std::string> cores = {}; // empty unless hwloc has located the processes

    // By node; they may be empty.
    std::vector<std::string> hosts = {};
    std::vector<std::string> slurm_names = {};
    std::vector<std::string> slurm_addresses = {}; // these two as in tiers.hpp
    std::vector<std::string> slingshot_addresses = {};
    std::vector<std::vector<Gpu>> gpus = {};

    GroupPlacer place = {};
    LearntChoice learnt = {};
    JobIdentity identity = {};
    bool is_placed_by_launcher = false; // so that rank 0 keeps standard input wherever it is
};

// A job's slots and the launcher's ranks in them, as detected or as a user describes them.
struct Machine {
    // Under the settings' network, base and hierarchy.
    static Machine of(const Settings &settings, const Job &job);

    const Placement &launch() const { return found.detection.launch; }

    JobNetwork found;
    bool is_detected = true;
    // A map file's entries go by the real nodes, whatever hierarchy is stated.
    std::optional<Placement> launch_of_file = {};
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

// The map that gives each process of the launch that rank.
Map map_with(const std::vector<int> &ranks_by_process, const Placement &launch);

// False if the plan does not depend on the processes' locations, so that hwloc need not run.
// A program that is `linked` to us may ask for them.
bool needs_locations(const Settings &settings, bool linked = false);

// COSTS, APART and the job's programs, for a job on `layout`.
AdviceOptions advice_options(const Settings &settings, const Layout &layout, const Job &job = {});

// A machine that a user describes needs no `job`.
Plan make_plan(const Settings &settings, Machine machine, const Job &job = {});

inline Plan make_plan(const Settings &settings, const Job &job) {
    return make_plan(settings, Machine::of(settings, job), job);
}

// For RADIXRANK_VERBOSE: one line, and one for each value from the site config.
std::string summary(const Settings &settings, const Plan &plan);

} // namespace radixrank
