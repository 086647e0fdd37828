// What `radixrank jobs` prints.
#pragma once

#include "tool/reports/job_summary.hpp"

namespace radixrank {

struct JobsReport {
    // Throws if a folder cannot be read. What is damaged in one, or cannot be read, is named in
    // `warnings`.
    static JobsReport of(const Words &folders, Prospects &prospects);

    std::string text() const;
    std::string json() const;

    std::vector<JobSummary> jobs; // the most to save first
    std::vector<std::string> warnings = {};
};

} // namespace radixrank
