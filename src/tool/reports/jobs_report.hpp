// What `radixrank jobs` prints: the entries of RADIXRANK_LEARN's folders.
#pragma once

#include "core/learn/entry.hpp"

namespace radixrank {

struct JobSummary {
    static JobSummary of(Entry entry);

    std::string path;
    Entry::Description description;
    int runs = 0;
    std::optional<PastRun> last_run = {};
    Verdict verdict = {};
    std::string label = {};
    double core_hours_to_save = 0; // in as many runs again
    double core_hours_forgone = 0; // the same, for a map that is held back
};

// The reason, the gain forgone and the cure; empty unless a map that gains is held back.
std::string why_not_placed(const Verdict &verdict);

struct JobsReport {
    // Throws if a folder cannot be read. An entry that cannot be is noted in `warnings`.
    static JobsReport of(const std::vector<std::string> &folders);

    std::string text() const;
    std::string json() const;

    std::vector<JobSummary> jobs; // the most to save first
    std::vector<std::string> warnings = {};
};

} // namespace radixrank
