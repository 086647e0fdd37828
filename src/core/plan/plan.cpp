#include "core/plan/plan.hpp"

#include "core/advice/automatic.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include "core/mapping/magc.hpp"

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

class Planner {
public:
    Planner(const Settings &settings, const Job &job)
        : settings_(settings), job_(job), size_(count_of(job.positions)) {
        if (!settings.network.empty() && settings.network != "none")
            network_ = from_source(settings.source("network"),
                                   [&] { return Network::read(settings.network); });
        if (settings.order.kind == Kind::automatic || (settings.gpu && !settings.profile.empty()))
            recording_ = from_source(settings.source("profile"),
                                     [&] { return read_recording(settings.profile, size_); });
    }

    Plan run() const {
        Detection found = detect(job_.positions, switches());
        if (settings_.base == Base::launcher)
            found.processes_by_slot = sequence(size_);
        std::vector<int> file_slots;
        if (settings_.order.kind == Kind::file)
            file_slots = slots_of_file(found.layout, Map(found.processes_by_slot));
        auto stated = stated_layout(settings_, size_);
        if (stated)
            found = {std::move(*stated), std::move(found.processes_by_slot), {}, {}, {}};
        Plan plan{std::move(found.layout), !stated, {}, std::move(found.processes_by_slot),
                  sequence(size_),         {}};
        if (settings_.order.kind == Kind::automatic && recording_)
            apply(choose(*recording_, plan), plan);
        else if (settings_.order.kind != Kind::none)
            apply(stated_map(found.hidden_levels, file_slots, plan), plan);
        from_source(settings_.source("communicators"), [&] {
            for (const Rule &rule : Rule::parse_all(settings_.rules))
                if (const auto spec = OrderSpec::parse(rule.order); spec.permutes_levels())
                    spec.resolve(plan.layout.levels(), found.hidden_levels);
        });
        if (settings_.gpu)
            from_source(settings_.source("gpu"), [&] { give_gpus(plan); });
        chart(found, plan);
        return plan;
    }

private:
    SwitchTiers switches() const {
        if (network_)
            return from_source(variable_of("network"),
                               [&] { return network_->tiers_of(job_.hosts); });
        return settings_.network.empty() && !job_.addresses.empty()
                   ? tiers_from_addresses(job_.addresses)
                   : SwitchTiers();
    }

    Map stated_map(const HiddenLevels &hidden_levels, const std::vector<int> &file_slots,
                   Plan &plan) const {
        const OrderSpec &spec = settings_.order;
        const Map map = from_source(settings_.source("order"),
                                    [&] { return map_of(spec, plan.layout, hidden_levels); });
        if (spec.permutes_levels())
            plan.order = spec.resolve(plan.layout.levels());
        return file_slots.empty() ? map : from_file_order(map, file_slots);
    }

    Map choose(const Recording &recording, Plan &plan) const {
        MappingTarget target{plan.layout, Map(plan.processes_by_slot), {}, job_.place};
        if (network_ && !settings_.routes.empty()) {
            std::vector<std::string> hosts;
            for (const int slot : plan.layout.node_starts())
                if (slot < size_)
                    hosts.push_back(job_.hosts[job_.positions[plan.processes_by_slot[slot]].node]);
            target.routes = from_source(settings_.source("routes"), [&] {
                return Routes::of(*network_, hosts, settings_.routes);
            });
        }
        const auto choice = choose_automatically(recording, settings_.profile, target);
        plan.choice = choice.label;
        plan.order = choice.order;
        if (!choice.warning.empty())
            plan.warnings.push_back(choice.warning);
        return choice.map;
    }

    void apply(const Map &map, Plan &plan) const {
        std::vector<int> wanted(size_);
        for (int slot = 0; slot < size_; slot++)
            wanted[plan.processes_by_slot[slot]] = map.ranks_by_slot()[slot];
        plan.ranks_by_process = within_programs(wanted, job_.programs);

        const std::string source = settings_.source("order");
        if (settings_.order.kind == Kind::file && plan.ranks_by_process != wanted)
            plan.warnings.push_back(
                "warning: " + source + " moves ranks between the programs of an " +
                "MPMD launch.\nEach program keeps its own ranks, in the map's order.");
        if (plan.ranks_by_process[0] != 0)
            plan.warnings.push_back(
                "warning: " + source + " takes rank 0 out of slot 0, so standard " +
                "input goes to rank " + std::to_string(plan.ranks_by_process[0]) +
                ".\nStart the map with 0 if the program reads standard input.");
    }

    void give_gpus(Plan &plan) const {
        const Graph traffic(recording_ ? recording_->gpu_traffic : Traffic{size_, {}});
        std::vector<std::vector<int>> nodes(job_.gpus.size());
        for (const int process : plan.processes_by_slot)
            nodes[job_.positions[process].node].push_back(process);
        std::vector<int> scratch(size_, -1);
        plan.gpus.resize(size_);
        for (std::size_t node = 0; node < nodes.size(); node++) {
            const auto &gpus = job_.gpus[node];
            if (gpus.empty())
                throw Error("hwloc finds no GPU that the job may use on " +
                                printable(job_.hosts[node]) + ".",
                            "Ask for GPUs, and let each rank see all of the job's on its node "
                            "(srun --gpu-bind=none).");
            std::vector<int> ranks;
            std::vector<Location> locations;
            for (const int process : nodes[node]) {
                ranks.push_back(plan.ranks_by_process[process]);
                locations.push_back(job_.positions[process].location);
            }
            const auto chosen = assign_gpus(gpus, locations, traffic.induced(ranks, scratch));
            for (std::size_t i = 0; i < ranks.size(); i++)
                plan.gpus[nodes[node][i]] = gpus[chosen[i]];
        }
    }

    void chart(const Detection &found, Plan &plan) const {
        Atlas &atlas = plan.atlas;
        atlas.levels = plan.layout.levels();
        atlas.node_aliases = found.node_aliases;
        const auto breaks = plan.layout.breaks();
        atlas.breaks.assign(breaks.begin(), breaks.end());
        atlas.depths.assign(found.depths.begin(), found.depths.end());
        atlas.depths.resize(size_, plan.layout.depth());
        atlas.slots = Map(plan.processes_by_slot).slots_by_rank();
        atlas.ranks = plan.ranks_by_process;
    }

    const Settings &settings_;
    const Job &job_;
    int size_;
    std::optional<Network> network_;
    std::optional<Recording> recording_;
};

} // namespace

int Plan::moved() const {
    int count = 0;
    for (int process = 0; process < count_of(ranks_by_process); process++)
        count += ranks_by_process[process] != process ? 1 : 0;
    return count;
}

bool needs_locations(const Settings &settings, bool linked) {
    if (!settings.select.empty() || settings.gpu)
        return true;
    if (settings.hierarchy && settings.base == Base::launcher)
        return false;
    const Features &features = settings.features;
    return linked || (settings.hierarchy && settings.values.count("order") == 0) ||
           settings.order.kind != Kind::none || settings.verbose || !settings.report.empty() ||
           features.record || features.cart || features.graph || features.hsplit ||
           features.any_collective() || !settings.rules.empty();
}

Plan make_plan(const Settings &settings, const Job &job) { return Planner(settings, job).run(); }

std::string summary(const Settings &settings, const Plan &plan) {
    std::string order = "no order";
    if (!plan.choice.empty()) {
        order = "order auto (" + plan.choice + ")";
    } else if (plan.order) {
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
