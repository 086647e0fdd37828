#include "cli/machine_options.hpp"
#include "core/advice/automatic.hpp"
#include "core/base/file.hpp"
#include "core/order/map_file.hpp"
#include "tool/reports/advice_report.hpp"

namespace radixrank {
namespace {

LevelCosts costs_from(const Arguments &arguments, const std::vector<Level> &levels) {
    if (arguments.has("--costs") && arguments.has("--distances"))
        throw Error("--costs and --distances both say what the levels cost.", "Leave out one.");
    if (arguments.has("--costs"))
        return LevelCosts::read(arguments.text("--costs"), levels);
    if (arguments.has("--distances"))
        return arguments.read("--distances",
                              [&](const auto &text) { return LevelCosts::parse(text, levels); });
    return LevelCosts::usual(levels);
}

int run_advise(const Arguments &arguments) {
    const std::string path = arguments.required("recording");
    const int top = arguments.number("--top").value_or(10);
    const auto effort = arguments.has("--effort")
                            ? std::optional(arguments.read("--effort", parse_effort))
                            : std::nullopt;
    const Recording recording = read_recording(path, slots_stated(arguments));
    const MappingTarget target =
        target_from(arguments, recording, cluster_for(arguments, recording));
    const Advice advice = advise(recording, target,
                                 {.costs = costs_from(arguments, target.launch.layout.levels()),
                                  .effort = effort,
                                  .orders_only = arguments.has("--orders-only")});
    const AdviceReport report{.recording = recording,
                              .target = target,
                              .advice = advice,
                              .profile = path,
                              .map_file = arguments.text("--output"),
                              .own_hierarchy = arguments.has("--hierarchy")};
    if (arguments.has("--store"))
        store_advice(advice.best(), recording, path, target);
    if (arguments.has("--output"))
        write_file(report.map_file, map_file_text(target.launch, advice.best().map()));
    if (arguments.has("--html"))
        write_file(arguments.text("--html"), report.html());
    print(arguments.has("--json") ? report.json() : report.text(top));
    return 0;
}

} // namespace

Command advise_command() {
    return {.name = "advise",
            .summary = "predict the best order from a recording",
            .usage = "RECORDING [OPTION...]",
            .description =
                "Ranks the launcher's order, every order of the hierarchy, orders of invented "
                "levels and a graph map, by a model of the bytes and messages that cross each "
                "level. It launches nothing. RADIXRANK_ORDER=auto applies the same advice.\n"
                "The hierarchy is the recorded one unless you give another. A matrix has none.",
            .options =
                std::vector<Option>{{"recording", "RECORDING",
                                     "a folder that RADIXRANK_RECORD wrote, or a matrix of bytes, "
                                     "sender by receiver: Matrix Market, CSV or space-separated"}} +
                cluster_options() + route_options() +
                std::vector<Option>{
                    {"--costs", "FILE", "the levels' costs, from `radixrank bench --costs`"},
                    {"--distances", "LIST", "or a byte's cost at each level, as in 100,10,1"},
                    {"--effort", "EFFORT",
                     "of the graph map: low, default or high (low for a large job)"},
                    {"--orders-only", "", "leave out the graph map"},
                    {"--store", "",
                     "keep the advice in the recording, so that auto need not work it out"},
                    {"--output", "FILE", "write the best map, for file:FILE"},
                    {"--html", "FILE", "write a report with heat maps"},
                    {"--top", "N", "candidates in the table (10)"},
                    {"--json", "", "print JSON, with all candidates"}},
            .examples = {{"After a run with RADIXRANK_RECORD=rec",
                          "radixrank advise rec --html advice.html"},
                         {"For a matrix from elsewhere",
                          "radixrank advise bytes.csv --hierarchy 4,2,8"}},
            .run = run_advise};
}

} // namespace radixrank
