// The JSON file that RADIXRANK_REPORT asks for.
#pragma once

#include "core/order/map.hpp"

namespace radixrank {

struct Report {
    static constexpr int version = 1;

    struct Process {
        std::string host;
        std::string cores; // the operating system's numbers, as in "0-3,8"
        int launcher_rank = 0;
        int rank = 0;
        std::vector<int> digits;
        std::string gpu = {}; // the value of its vendor's variable, if we set it
    };

    std::string requested; // the text of ORDER
    std::string error;     // why nothing was applied, under ON_ERROR=warn
    std::string choice;    // what auto chose
    std::vector<int> order;
    std::vector<Level> levels;
    bool detected = false;
    std::string base;
    std::vector<Process> processes; // by slot

    Layout layout() const;
    Map map() const;
};

std::string to_json(const Report &report);
Report read_report(const std::string &path);

} // namespace radixrank
