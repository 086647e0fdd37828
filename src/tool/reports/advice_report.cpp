#include "tool/reports/advice_report.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/mapping/grid_recognition.hpp"
#include "tool/map/matrix_summary.hpp"

namespace radixrank {
namespace {

Json to_json(const AdviceReport &report, const Candidate &candidate) {
    static constexpr const char *kinds[] = {"default", "order", "grid", "tiling", "map"};
    static constexpr const char *quotas[] = {"apart", "memory", "files"};
    const LevelTotals totals = report.totals_of(candidate);
    const int broken = candidate.broken_quota;
    return {
        {"order", report.order_value(candidate)},
        {"hierarchy", describe(candidate.levels)},
        {"kind", kinds[static_cast<int>(candidate.kind)]},
        {"seconds", candidate.prediction.seconds},
        {"share_of_default", report.advice.share_of_default(candidate)},
        {"refused",
         or_null(broken < 0 ? "" : quotas[static_cast<int>(report.advice.quotas[broken].kind)])},
        {"bytes_between_nodes", totals.bytes_between_nodes},
        {"bytes", totals.bytes},
        {"messages", totals.messages},
        {"busiest_link_bytes", totals.busiest}};
}

Json to_json(const PhasePrediction &phase) {
    return {{"seconds", phase.seconds},
            {"resource", phase.is_rank     ? "rank"
                         : phase.is_memory ? "memory"
                                           : "link"},
            {"level", phase.level},
            {"bytes", phase.bytes}};
}

std::string paragraph(const std::string &text) {
    return join(split(trim(text), "\n"), "\n", [](auto line) { return wrapped(line); }) + "\n\n";
}

std::string table_text(const TitledTable &table) {
    return table.is_empty() ? "" : wrapped(table.title + ":") + "\n" + aligned(table.rows) + "\n";
}

Json to_json(const TimeShares &time) {
    return {{"computing", time.computing}, {"waiting", time.waiting}, {"transfer", time.transfer}};
}

} // namespace

std::string percent_text(double share) { return fixed(100 * share, 0); }

LevelTotals AdviceReport::totals_of(const Candidate &candidate) const {
    return LevelTotals::of(workload, target.launch.layout, candidate.map());
}

RunSummary AdviceReport::summary() const {
    return {.recording = recording,
            .workload = workload,
            .layout = target.launch.layout,
            .advice = advice};
}

Words AdviceReport::verdict() const {
    Words lines = summary().lines();
    if (const std::string measured = request.of_learn ? request.of_learn->measurement() : "";
        !measured.empty())
        lines.insert(lines.begin(), measured);
    return lines;
}

std::optional<std::vector<int>> AdviceReport::node_tile(const Candidate &candidate) const {
    const Layout &layout = target.launch.layout;
    if (advice.grid.empty() || layout.node_starts().size() <= 2)
        return std::nullopt;
    return tile_shape(advice.grid, layout, node_level(layout.levels()), candidate.map());
}

std::vector<const Communicator *> AdviceReport::communicators_by_bytes() const {
    std::vector<const Communicator *> list;
    for (const auto &communicator : recording.communicators)
        if (communicator.members.size() > 1 && !communicator.collectives.empty())
            list.push_back(&communicator);
    std::stable_sort(list.begin(), list.end(),
                     [](auto *a, auto *b) { return a->bytes() > b->bytes(); });
    return list;
}

std::string AdviceReport::text(int top) const {
    std::string text = paragraph(join(verdict(), "\n")) + paragraph(explanation());
    for (const auto &remark : remarks())
        text += paragraph(remark);
    text += table_text(ranking(top)) + table_text(phase_table()) + table_text(communicator_table());
    if (const Candidate *portable = advice.portable())
        text += paragraph(portable_offer()) + "    " + command_for(*portable) + "\n\n";
    if (const std::string command = command_for(advice.best()); !command.empty())
        text += paragraph(command_heading()) + "    " + command + "\n\n";
    text.pop_back();
    return text;
}

std::string AdviceReport::json() const {
    Json candidates = Json::array();
    for (const auto &candidate : advice.candidates)
        candidates.push_back(to_json(*this, candidate));
    const auto entry_of = [&](const Candidate *candidate) {
        return candidate ? candidates[candidate - advice.candidates.data()] : Json();
    };
    Json communicators = Json::array();
    for (const Communicator *c : communicators_by_bytes())
        communicators.push_back({{"call", c->call},
                                 {"size", c->members.size()},
                                 {"sequence", c->sequence},
                                 {"first_rank", c->members.front()},
                                 {"bytes", c->bytes()},
                                 {"seconds", c->seconds()}});
    Json phases = Json::array();
    for (int phase = 0; phase < count_of(workload.phases); phase++)
        phases.push_back({{"subject", workload.phases[phase].subject},
                          {"default", to_json(advice.launcher().prediction.phases[phase])},
                          {"best", to_json(advice.best().prediction.phases[phase])}});
    const auto &saving = advice.saving;
    const auto tile = node_tile(advice.best());
    const Json advised = {
        {"ranks", recording.ranks()},
        {"hierarchy", counts_of(target.launch.layout.levels())},
        {"seconds", recording.job ? Json(recording.job->seconds) : Json()},
        {"mpi_seconds", recording.job ? Json(recording.job->mpi_seconds) : Json()},
        {"sampled", advice.sampled},
        {"keep_default", advice.best().kind == Candidate::Kind::launcher},
        {"best", entry_of(&advice.best())},
        {"default", entry_of(&advice.launcher())},
        {"portable", entry_of(advice.portable())},
        {"command", or_null(command_for(advice.best()))},
        {"verdict", verdict()},
        {"time", advice.time ? to_json(*advice.time) : Json()},
        {"saving_of_run", saving ? Json(saving->expected) : Json()},
        {"saving_range", saving ? Json{saving->low, saving->high} : Json()},
        {"binding_faults",
         recording.job ? binding_faults_to_json(recording.job->binding_faults) : Json::array()},
        {"grid", advice.grid.empty() ? Json() : Json(advice.grid)},
        {"tile", tile ? Json(*tile) : Json()},
        {"remarks", remarks()},
        {"phases", phases},
        {"candidates", candidates},
        {"communicators", communicators},
        {"read", summary_json(recording.matrix)}};
    return document(request.of_learn ? with_measurement(advised, request.of_learn->outlook)
                                     : advised);
}

} // namespace radixrank
