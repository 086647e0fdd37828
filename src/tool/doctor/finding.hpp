// What `doctor` has found, and how it is shown.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

struct Finding {
    enum class Status { ok, note, warning, problem };

    std::string subject;
    Status status = Status::ok;
    std::string text;
};

bool has_problem(const std::vector<Finding> &findings);
std::string findings_text(const std::vector<Finding> &findings);

// `abis`: the names of those that the build serves.
std::string findings_json(const std::vector<Finding> &findings,
                          const std::vector<std::string> &abis);

} // namespace radixrank
