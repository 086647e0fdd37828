#include "core/plan/report.hpp"

#include "core/base/json.hpp"
#include "core/order/hierarchy.hpp"

namespace radixrank {

// Put together line by line: a document tree for a million processes would not fit beside the
// application, and one process per line suits grep.
std::string to_json(const Report &report) {
    Json names = Json::array();
    for (const auto &level : report.levels)
        names.push_back(or_null(level.name));
    const Json head = {{"format", "radixrank-report"},
                       {"version", Report::version},
                       {"requested", report.requested},
                       {"error", or_null(report.error)},
                       {"choice", or_null(report.choice)},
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
        Json item = {{"slot", slot},           {"host", process.host},
                     {"cores", process.cores}, {"launcher_rank", process.launcher_rank},
                     {"rank", process.rank},   {"digits", process.digits}};
        if (!process.gpu.empty())
            item["gpu"] = process.gpu;
        text += compact(item);
    }
    return text + "\n  ]\n}\n";
}

Layout Report::layout() const {
    std::vector<std::vector<int>> digits(levels.size());
    for (const auto &process : processes)
        for (std::size_t level = 0; level < levels.size(); level++)
            digits[level].push_back(process.digits[level]);
    return {levels, std::move(digits)};
}

Map Report::map() const {
    std::vector<int> ranks;
    for (const auto &process : processes)
        ranks.push_back(process.rank);
    return Map(ranks);
}

namespace {

const char *const cure = "Write one with RADIXRANK_REPORT=FILE.";

void check_shape(const Report &report) {
    const int depth = count_of(report.levels);
    bool sound = depth > 0 && depth <= Hierarchy::most_levels && !report.processes.empty();
    const std::vector<int> *before = nullptr;
    for (const auto &process : report.processes) {
        sound = sound && count_of(process.digits) == depth && (!before || *before < process.digits);
        for (int level = 0; sound && level < depth; level++)
            sound = process.digits[level] >= 0 &&
                    process.digits[level] <
                        std::min(report.levels[level].count, count_of(report.processes));
        before = &process.digits;
    }
    if (!sound || (!report.order.empty() && count_of(Order(report.order).levels()) != depth))
        throw Error("its processes do not fit its hierarchy.", cure);
    report.map();
}

} // namespace

Report read_report(const std::string &path) {
    return read_json_file(path, "radixrank-report", Report::version, cure, [](const Json &root) {
        Report report;
        root.at("requested").get_to(report.requested);
        report.error = or_empty(root.at("error"));
        if (!root.at("order").is_null())
            root.at("order").get_to(report.order);
        for (const auto &count : root.at("hierarchy")) {
            const std::string name = or_empty(root.at("levels").at(report.levels.size()));
            report.levels.push_back({count.get<int>(), name, {name}});
        }
        root.at("detected").get_to(report.detected);
        root.at("base").get_to(report.base);
        for (const auto &p : root.at("processes"))
            report.processes.push_back({p.at("host").get<std::string>(),
                                        p.at("cores").get<std::string>(),
                                        p.at("launcher_rank").get<int>(), p.at("rank").get<int>(),
                                        p.at("digits").get<std::vector<int>>()});
        check_shape(report);
        return report;
    });
}

} // namespace radixrank
