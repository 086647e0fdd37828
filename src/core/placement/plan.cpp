#include "core/placement/plan.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/formats/map_file.hpp"

namespace radixrank {
namespace {

using Kind = OrderSpec::Kind;

// ORDER=none is the off switch, so a hierarchy meant for another job must not stop this one.
std::optional<Layout> stated_layout(const Settings &settings, int size) {
    if (!settings.hierarchy)
        return std::nullopt;
    try {
        return Layout(settings.hierarchy->fitted_to(size), size);
    } catch (const Error &error) {
        if (settings.order.kind == Kind::none && settings.values.count("order") != 0)
            return std::nullopt;
        throw error.at(settings.source("hierarchy"));
    }
}

// Each program of an MPMD launch keeps its own ranks, and deals them out in the wanted order.
std::vector<int> within_programs(const std::vector<int> &wanted, const std::vector<int> &programs) {
    std::vector<std::vector<int>> spare(*std::max_element(programs.begin(), programs.end()) + 1);
    for (int process = count_of(programs) - 1; process >= 0; process--)
        spare[programs[process]].push_back(process);
    std::vector<int> ranks(wanted.size());
    for (const int process : Map(wanted).slots_by_rank()) {
        ranks[process] = spare[programs[process]].back();
        spare[programs[process]].pop_back();
    }
    return ranks;
}

} // namespace

int Plan::moved() const {
    int count = 0;
    for (int process = 0; process < count_of(ranks_by_process); process++)
        count += ranks_by_process[process] != process ? 1 : 0;
    return count;
}

bool needs_locations(const Settings &settings) {
    if (!settings.select.empty())
        return true;
    if (settings.hierarchy && settings.base == Base::launcher)
        return false;
    return settings.order.kind != Kind::none || settings.verbose || !settings.report.empty();
}

Map map_of(const OrderSpec &spec, const Layout &layout, const Blindness &blindness) {
    if (spec.kind == Kind::none)
        return Map::identity(layout.size());
    if (spec.kind == Kind::random)
        return Map::random(layout.size(), spec.seed);
    if (spec.kind == Kind::file)
        return read_map_file(spec.path, layout.size());
    return {layout, spec.resolve(layout.levels(), blindness)};
}

Plan make_plan(const Settings &settings, const Job &job) {
    const int size = count_of(job.positions);
    Detection found = detect(job.positions);
    auto stated = stated_layout(settings, size);
    if (stated) {
        found.layout = std::move(*stated);
        found.blindness = {};
    }
    if (settings.base == Base::launcher)
        found.processes_by_slot = sequence(size);
    Plan plan{std::move(found.layout), !stated, {}, std::move(found.processes_by_slot),
              sequence(size),          {}};
    const OrderSpec &spec = settings.order;
    if (spec.kind == Kind::none)
        return plan;

    const std::string source = settings.source("order");
    const Map map = from_source(source, [&] { return map_of(spec, plan.layout, found.blindness); });
    if (spec.permutes_levels())
        plan.order = spec.resolve(plan.layout.levels());
    std::vector<int> wanted(size);
    for (int slot = 0; slot < size; slot++)
        wanted[plan.processes_by_slot[slot]] = map.ranks_by_slot()[slot];
    plan.ranks_by_process = within_programs(wanted, job.programs);

    if (spec.kind == Kind::file && plan.ranks_by_process != wanted)
        plan.warnings.push_back(
            "warning: " + source + " moves ranks between the programs of an " +
            "MPMD launch.\nEach program keeps its own ranks, in the map's order.");
    if (plan.ranks_by_process[0] != 0)
        plan.warnings.push_back("warning: " + source + " takes rank 0 out of slot 0, so standard " +
                                "input goes to rank " + std::to_string(plan.ranks_by_process[0]) +
                                ".\nStart the map with 0 if the program reads standard input.");
    return plan;
}

std::string summary(const Settings &settings, const Plan &plan) {
    std::string order = "no order";
    if (plan.order) {
        const std::string names = order_names(*plan.order, plan.layout.levels());
        order = "order " + plan.order->text() + (names.empty() ? "" : " (" + names + ")");
    } else if (settings.order.kind != Kind::none) {
        order = "order " + printable(settings.values.at("order").text);
    }
    return order + " on " + (plan.detected ? "detected " : "") +
           (plan.layout.regular() ? "" : "irregular ") + "hierarchy " +
           describe(plan.layout.levels()) +
           (settings.base == Base::launcher ? " of launcher ranks" : "") + ": " +
           std::to_string(plan.moved()) + " of " + counted(plan.layout.size(), "rank") + " moved" +
           (settings.select.empty() ? "" : ", on cores selected by " + printable(settings.select));
}

} // namespace radixrank
