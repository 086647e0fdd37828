#include "core/plan/report.hpp"

#include "core/base/json.hpp"
#include "core/order/hierarchy.hpp"
#include "core/plan/plan.hpp"

namespace radixrank {

Report Report::of(const Settings &settings, const Plan &plan, const Job &job) {
    Report report{.placement = plan.placement(),
                  .requested = settings.order_text(),
                  .choice = plan.choice,
                  .order = plan.order ? plan.order->levels() : std::vector<int>(),
                  .detected = plan.detected,
                  .base = settings.base == Base::launcher ? "launcher" : "slots"};
    for (const int process : plan.job.launch.map.ranks_by_slot())
        report.processes.push_back({.host = job.hosts[job.positions[process].node],
                                    .cores = job.cores[process],
                                    .launcher_rank = process,
                                    .gpu = plan.gpus.empty() ? "" : plan.gpus[process].id});
    return report;
}

// Put together line by line: a document tree for a million processes would not fit beside the
// application, and one process per line suits grep.
std::string to_json(const Report &report) {
    const Layout &layout = report.placement.layout;
    Json names = Json::array();
    for (const auto &level : layout.levels())
        names.push_back(or_null(level.name));
    Json head = {{"format", "radixrank-report"},
                 {"version", Report::version},
                 {"requested", report.requested},
                 {"error", or_null(report.error)},
                 {"choice", or_null(report.choice)},
                 {"order", report.order.empty() ? Json() : Json(report.order)},
                 {"hierarchy", counts_of(layout.levels())},
                 {"levels", names},
                 {"detected", report.detected},
                 {"base", report.base}};
    if (!report.selection_warning.empty())
        head["selection_warning"] = report.selection_warning;
    std::string text = "{\n";
    for (const auto &field : head.items())
        text += "  " + compact(field.key()) + ": " + compact(field.value()) + ",\n";
    text += "  \"processes\": [";
    for (int slot = 0; slot < count_of(report.processes); slot++) {
        const auto &process = report.processes[slot];
        text += slot == 0 ? "\n    " : ",\n    ";
        std::vector<int> digits;
        for (int level = 0; level < layout.depth(); level++)
            digits.push_back(layout.digits(level)[slot]);
        Json item = {{"slot", slot},
                     {"host", process.host},
                     {"cores", process.cores},
                     {"launcher_rank", process.launcher_rank},
                     {"rank", report.placement.map.ranks_by_slot()[slot]},
                     {"digits", digits}};
        if (!process.gpu.empty())
            item["gpu"] = process.gpu;
        text += compact(item);
    }
    return text + "\n  ]\n}\n";
}

Placement Report::launch() const {
    std::vector<int> ranks;
    for (const auto &process : processes)
        ranks.push_back(process.launcher_rank);
    return {placement.layout, Map(ranks)};
}

namespace {

const char *const cure = "Write one with RADIXRANK_REPORT=FILE.";

void require(bool fits) {
    if (!fits)
        throw Error("its processes do not fit its hierarchy.", cure);
}

Placement placement_from(const Json &root) {
    std::vector<Level> levels;
    for (const auto &count : root.at("hierarchy")) {
        const std::string name = or_empty(root.at("levels").at(levels.size()));
        levels.push_back({.count = count.get<int>(), .name = name, .aliases = {name}});
    }
    const Json &processes = root.at("processes");
    require(!levels.empty() && count_of(levels) <= Hierarchy::most_levels && !processes.empty());
    std::vector<std::vector<int>> digits_by_level(levels.size());
    std::vector<int> ranks;
    std::vector<int> previous;
    for (const auto &process : processes) {
        const auto digits = process.at("digits").get<std::vector<int>>();
        require(digits.size() == levels.size() && previous < digits);
        for (std::size_t level = 0; level < levels.size(); level++) {
            require(digits[level] >= 0 &&
                    digits[level] < std::min(levels[level].count, count_of(processes)));
            digits_by_level[level].push_back(digits[level]);
        }
        ranks.push_back(process.at("rank").get<int>());
        previous = digits;
    }
    return {Layout(levels, std::move(digits_by_level)), Map(ranks)};
}

} // namespace

Report read_report(const std::string &path) {
    return read_json_file(path, "radixrank-report", Report::version, cure, [](const Json &root) {
        Report report{.placement = placement_from(root)};
        root.at("requested").get_to(report.requested);
        report.error = or_empty(root.at("error"));
        report.selection_warning = root.value("selection_warning", "");
        if (!root.at("order").is_null())
            root.at("order").get_to(report.order);
        require(report.order.empty() ||
                count_of(Order(report.order).levels()) == report.placement.layout.depth());
        root.at("detected").get_to(report.detected);
        root.at("base").get_to(report.base);
        for (const auto &process : root.at("processes"))
            report.processes.push_back({.host = process.at("host").get<std::string>(),
                                        .cores = process.at("cores").get<std::string>(),
                                        .launcher_rank = process.at("launcher_rank").get<int>()});
        return report;
    });
}

} // namespace radixrank
