#include "tool/compare/results.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "tool/draw/table.hpp"

#include <array>

namespace radixrank {
namespace {

constexpr std::array<const char *, 4> phases = {"warm-up", "search", "confirm", "control"};
constexpr std::array<const char *, 4> outcomes = {"faster", "no difference", "slower",
                                                  "inconclusive"};
const char *const cure = "Move it away, or start again with --fresh.";

Json json_of(const std::optional<Ratio> &ratio) {
    return ratio ? Json{{"value", ratio->value}, {"low", ratio->low}, {"high", ratio->high}}
                 : Json();
}

// The first release wrote only the order and the levels.
Configuration configuration_from(const Json &item) {
    Configuration configuration = Configuration::of(item.at("order").get<std::string>());
    configuration.levels = or_empty(item.at("levels"));
    configuration.name = item.value("name", configuration.name);
    configuration.description = or_empty(item.value("description", Json()));
    configuration.settings = item.value("settings", Variables());
    for (const auto &[variable, value] : configuration.settings)
        if (!starts_with(variable, "RADIXRANK_") ||
            !find_setting(lower(variable.substr(variable.find('_') + 1))))
            throw Error(quote(variable) + " is not a setting.", cure);
    return configuration;
}

std::string assignments_of(const Variables &settings) {
    return join(settings, " ", [](const auto &setting) {
        return setting.first + "=" + shell_word(setting.second);
    });
}

Run run_from(const Json &item, int candidates) {
    Run run;
    const auto phase = std::find(phases.begin(), phases.end(), item.at("phase").get<std::string>());
    run.task = {.phase = static_cast<Phase>(phase - phases.begin()),
                .round = item.at("round").get<int>(),
                .candidate = item.at("candidate").get<int>()};
    item.at("seconds").get_to(run.seconds);
    run.check = or_empty(item.at("check"));
    run.failure = or_empty(item.at("failure"));
    run.log = or_empty(item.at("log"));
    if (run.failure.empty())
        item.at("value").get_to(run.value);
    if (phase == phases.end() || run.task.candidate < 0 || run.task.candidate >= candidates ||
        run.task.round < 0 || (run.failure.empty() && run.value <= 0))
        throw Error("one of its runs makes no sense.", cure);
    return run;
}

} // namespace

const char *name_of(Phase phase) { return phases.at(static_cast<int>(phase)); }

void Results::add_candidate(const Configuration &configuration) {
    experiment.orders.push_back(configuration.order);
    configurations.push_back(configuration);
}

std::string Results::label(int candidate) const {
    return printable(configurations[candidate].name);
}

Results Results::read(const std::string &path) {
    return read_json_file(path, "radixrank-comparison", version, cure, [](const Json &root) {
        Results results;
        root.at("command").get_to(results.command);
        root.at("setup").get_to(results.setup);
        root.at("hierarchy").get_to(results.hierarchy);
        root.at("finished").get_to(results.finished);
        for (const auto &item : root.at("candidates"))
            results.add_candidate(configuration_from(item));
        for (const auto &item : root.at("runs"))
            results.experiment.runs.push_back(run_from(item, count_of(results.configurations)));
        if (results.configurations.empty())
            throw Error("it has no baseline.", cure);
        return results;
    });
}

std::string Results::json() const {
    const Experiment &e = experiment;
    const auto dropped = e.dropped();
    Json candidates = Json::array();
    for (int c = 0; c < count_of(e.orders); c++) {
        const Sample values = e.values(c);
        const bool ranked = e.failure(c).empty() && !values.empty();
        candidates.push_back({{"order", e.orders[c]},
                              {"settings", configurations[c].settings},
                              {"name", configurations[c].name},
                              {"levels", or_null(configurations[c].levels)},
                              {"description", or_null(configurations[c].description)},
                              {"runs", values.size()},
                              {"mean", ranked ? Json(geometric_mean(values)) : Json()},
                              {"speedup", ranked && c > 0 ? json_of(e.speedup(c)) : Json()},
                              {"dropped", contains(dropped, c)},
                              {"failure", or_null(e.failure(c))}});
    }
    Json runs = Json::array();
    for (const auto &run : e.runs)
        runs.push_back({{"phase", name_of(run.task.phase)},
                        {"round", run.task.round},
                        {"candidate", run.task.candidate},
                        {"order", e.orders[run.task.candidate]},
                        {"seconds", run.seconds},
                        {"value", run.failure.empty() ? Json(run.value) : Json()},
                        {"check", or_null(run.check)},
                        {"failure", or_null(run.failure)},
                        {"log", or_null(run.log)}});
    const Conclusion conclusion = e.conclusion();
    return document(
        {{"format", "radixrank-comparison"},
         {"version", version},
         {"command", command},
         {"setup", setup},
         {"hierarchy", hierarchy},
         {"finished", finished},
         {"verdict", outcomes.at(static_cast<int>(conclusion.outcome))},
         {"best", conclusion.best == 0 ? Json() : Json(e.orders[conclusion.best])},
         {"best_settings",
          conclusion.best == 0 ? Json() : Json(configurations[conclusion.best].settings)},
         {"speedup", json_of(conclusion.speedup)},
         {"candidates", candidates},
         {"runs", runs}});
}

std::string Results::csv() const {
    std::vector<Row> rows = {
        {"phase", "round", "order", "seconds", "value", "check", "failure", "log", "settings"}};
    for (const auto &run : experiment.runs)
        rows.push_back({name_of(run.task.phase), std::to_string(run.task.round),
                        experiment.orders[run.task.candidate], significant(run.seconds, 6),
                        run.failure.empty() ? significant(run.value, 9) : "", run.check,
                        run.failure, run.log,
                        assignments_of(configurations[run.task.candidate].settings)});
    return to_csv(rows);
}

} // namespace radixrank
