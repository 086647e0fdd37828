#include "core/formats/report.hpp"

#include "core/base/text.hpp"

#include <nlohmann/json.hpp>

namespace radixrank {
namespace {

using Json = nlohmann::ordered_json;

std::string compact(const Json &value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace

// Put together line by line: a document tree for a million processes would not fit beside the
// application, and one process per line suits grep.
std::string to_json(const Report &report) {
    Json names = Json::array();
    for (const auto &level : report.levels)
        names.push_back(level.name.empty() ? Json() : Json(level.name));
    const Json head = {{"format", "radixrank-report"},
                       {"version", Report::version},
                       {"requested", report.requested},
                       {"error", report.error.empty() ? Json() : Json(report.error)},
                       {"order", report.order.empty() ? Json() : Json(report.order)},
                       {"hierarchy", counts_of(report.levels)},
                       {"levels", names},
                       {"detected", report.detected},
                       {"base", report.base}};
    std::string text = "{\n";
    for (const auto &field : head.items())
        text += "  " + compact(field.key()) + ": " + compact(field.value()) + ",\n";
    text += "  \"processes\": [";
    for (int slot = 0; slot < count_of(report.processes); slot++) {
        const auto &process = report.processes[slot];
        text += slot == 0 ? "\n    " : ",\n    ";
        text += compact({{"slot", slot},
                         {"host", process.host},
                         {"cores", process.cores},
                         {"launcher_rank", process.launcher_rank},
                         {"rank", process.rank},
                         {"digits", process.digits}});
    }
    return text + "\n  ]\n}\n";
}

} // namespace radixrank
