#include "tool/doctor/finding.hpp"

#include "core/base/json.hpp"

#include <array>

namespace radixrank {
namespace {

std::string status_name(const Finding &finding) {
    constexpr std::array<const char *, 4> names = {"ok", "note", "warning", "problem"};
    return names.at(static_cast<int>(finding.status));
}

std::string in_column(std::string text, std::size_t width) {
    text.resize(width, ' ');
    return text;
}

} // namespace

bool has_problem(const std::vector<Finding> &findings) {
    return std::any_of(findings.begin(), findings.end(), [](const Finding &finding) {
        return finding.status == Finding::Status::problem;
    });
}

std::string findings_text(const std::vector<Finding> &findings) {
    std::string text;
    for (const auto &finding : findings) {
        const std::string heading =
            in_column(status_name(finding), 9) + in_column(finding.subject, 10);
        text +=
            heading + replaced(finding.text, "\n", "\n" + std::string(heading.size(), ' ')) + "\n";
    }
    return text;
}

std::string findings_json(const std::vector<Finding> &findings,
                          const std::vector<std::string> &abis) {
    Json items = Json::array();
    for (const auto &finding : findings)
        items.push_back({{"subject", finding.subject},
                         {"status", status_name(finding)},
                         {"text", finding.text}});
    return document({{"abis", abis}, {"ok", !has_problem(findings)}, {"findings", items}});
}

} // namespace radixrank
