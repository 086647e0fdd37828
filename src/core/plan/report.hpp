// The JSON file that RADIXRANK_REPORT asks for.
#pragma once

#include "core/order/placement.hpp"

namespace radixrank {

struct Job;
struct Plan;
struct Settings;

struct Report {
    static constexpr int version = 1;

    struct Process {
        std::string host;
        std::string cores; // the operating system's numbers, as in "0-3,8"
        int launcher_rank = 0;

        std::string gpu = {}; // the value of its vendor's variable, if we set it
    };

    // The job must have its hosts and cores.
    static Report of(const Settings &settings, const Plan &plan, const Job &job);

    // Of the launcher's ranks.
    Placement launch() const;

    Placement placement;                 // of the ranks that the program saw
    std::vector<Process> processes = {}; // by slot
    std::string requested = {};          // the text of ORDER
    std::string error = {};              // why nothing was applied, under ON_ERROR=warn
    std::string choice = {};             // what auto chose
    std::string selection_warning = {};  // why SELECT does not hold
    std::vector<int> order = {};
    bool detected = false;
    std::string base = {};
};

std::string to_json(const Report &report);
Report read_report(const std::string &path);

} // namespace radixrank
