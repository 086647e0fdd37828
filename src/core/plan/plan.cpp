#include "core/plan/plan.hpp"

#include "core/advice/automatic.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/config/site_config.hpp"
#include "core/mapping/magc.hpp"
#include "core/order/map_file.hpp"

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

std::string site_lines(const Settings &settings, const Plan &plan) {
    std::string lines;
    for (const auto &[name, value] : settings.values) {
        if (value.from_site)
            lines += "\n" + value.source;
        if (name == "network" && !plan.why_not_sites_network.empty())
            lines += " is left out: " + plan.why_not_sites_network;
    }
    return lines;
}

class Planner {
public:
    Planner(const Settings &settings, Machine machine, const Job &job)
        : settings_(settings), job_(job), size_(machine.launch().size()),
          machine_(std::move(machine)) {
        if ((settings.order.kind == Kind::automatic || settings.gpu) && !settings.profile.empty())
            recording_ = from_source(settings.source("profile"),
                                     [&] { return read_recording(settings.profile, size_); });
    }

    Plan run() {
        JobNetwork &found = machine_.found;
        Plan plan{.job = std::move(found.detection),
                  .detected = machine_.is_detected,
                  .ranks_by_process = sequence(size_),
                  .why_not_sites_network = found.why_not_sites};
        if (found.network && !found.network->warning.empty())
            plan.warnings.push_back(found.network->warning);
        const Placement &launch = plan.job.launch;
        if (settings_.order.kind == Kind::automatic && recording_) {
            apply(choose(*recording_, plan), plan);
        } else if (settings_.order.kind == Kind::file) {
            apply(from_file_order(machine_.launch_of_file.value_or(launch), stated_map(plan)),
                  plan);
        } else if (settings_.order.kind != Kind::none) {
            apply(stated_map(plan), plan);
        } else {
            if (!job_.learnt.ranks_by_process.empty())
                apply(map_with(job_.learnt.ranks_by_process, launch), plan);
            plan.choice = job_.learnt.text;
        }
        if (recording_ && recording_->job)
            check_program_of(*recording_->job, plan);
        from_source(settings_.source("communicators"), [&] {
            for (const Rule &rule : Rule::parse_all(settings_.rules))
                if (const auto spec = OrderSpec::parse(rule.order); spec.permutes_levels())
                    spec.resolve(launch.layout.levels(), plan.job.hidden_levels);
        });
        if (!settings_.apart.ranges.empty() && settings_.order.kind != Kind::none)
            check_apart(plan);
        if (settings_.gpu)
            from_source(settings_.source("gpu"), [&] { give_gpus(plan); });

        return plan;
    }

private:
    Map stated_map(Plan &plan) const {
        const OrderSpec &spec = settings_.order;
        const Layout &layout = plan.job.launch.layout;
        Map map = from_source(settings_.source("order"),
                              [&] { return map_of(spec, layout, plan.job.hidden_levels); });
        if (spec.permutes_levels()) {
            // Where an unnamed level is uneven, no order by numbers gives the same map.
            const Order by_numbers(spec.resolve(layout.levels()).levels());
            if (layout.regular() || Map(layout, by_numbers) == map)
                plan.order = by_numbers;
        }
        return map;
    }

    Map choose(Recording &recording, Plan &plan) const {
        MappingTarget target{.launch = plan.job.launch, .place = job_.place};
        const auto &processes = target.launch.map.ranks_by_slot();
        const JobNetwork &found = machine_.found;
        if (found.network && !settings_.routes.empty()) {
            std::vector<std::string> hosts;
            for (const int slot : target.launch.layout.node_starts())
                if (slot < size_)
                    hosts.push_back(found.hosts[job_.positions[processes[slot]].node]);
            try_file_of(settings_.values.at("routes"), [&] {
                target.routes = Routes::of(*found.network, hosts, settings_.routes);
            });
        }
        const auto choice =
            choose_automatically(recording, settings_.profile, target,
                                 advice_options(settings_, target.launch.layout, job_));
        plan.choice = choice.label;
        plan.order = choice.order;
        if (!choice.warning.empty())
            plan.warnings.push_back(choice.warning);
        return choice.map;
    }

    void check_program_of(const RecordedJob &recorded, Plan &plan) const {
        if (!job_.identity.program.empty() && !recorded.identity.is_same_program(job_.identity))
            plan.warnings.push_back("warning: " + settings_.source("profile") +
                                    " is a recording of " + quote(recorded.identity.name()) +
                                    ", but this is " + quote(job_.identity.name()) +
                                    ".\nIts advice may slow this program down. Record this one, or "
                                    "use RADIXRANK_LEARN.");
    }

    void apply(const Map &map, Plan &plan) const {
        const Placement &launch = plan.job.launch;
        const auto wanted = launch.ranks_under(map);
        plan.ranks_by_process = launch.ranks_under(launch.within_kinds(map, job_.programs));
        const std::string source = settings_.source("order");
        if (plan.ranks_by_process != wanted &&
            (settings_.order.kind == Kind::file || plan.moved() == 0))
            plan.warnings.push_back(
                "warning: " + source +
                " moves ranks between the programs of an MPMD launch, or between ranks with "
                "different arguments.\nEach program keeps its own ranks. `radixrank run --via "
                "launcher` gives any placement.");
        if (plan.ranks_by_process[0] != 0 && !job_.is_placed_by_launcher)
            plan.warnings.push_back(
                "warning: " + source + " takes rank 0 out of slot 0, so standard " +
                "input goes to rank " + std::to_string(plan.ranks_by_process[0]) +
                ".\nStart the map with 0 if the program reads standard input.");
    }

    // Only auto can act on APART, but a user who sets it must learn if another order ignores it.
    void check_apart(Plan &plan) const {
        const std::string source = settings_.source("apart");
        const auto ranks = from_source(source, [&] { return settings_.apart.within(size_); });
        const auto [layout, map] = plan.placement();
        if (!meets(Quota::even(ranks, layout), layout, map))
            plan.warnings.push_back(
                "warning: the ranks of " + source +
                " are not spread evenly over the nodes.\nOnly RADIXRANK_ORDER=auto moves them, and "
                "only within each program of a launch.");
    }

    void give_gpus(Plan &plan) const {
        std::vector<GpuNode> nodes(job_.gpus.size());
        for (const int process : plan.job.launch.map.ranks_by_slot()) {
            GpuNode &node = nodes[job_.positions[process].node];
            node.ranks.push_back(plan.ranks_by_process[process]);
            node.cores.push_back({.location = job_.positions[process].location,
                                  .threads = CpuSet::parse(job_.cores[process])});
        }
        for (std::size_t node = 0; node < nodes.size(); node++) {
            nodes[node].gpus = &job_.gpus[node];
            if (job_.gpus[node].empty())
                throw Error("hwloc finds no GPU that the job may use on " +
                                printable(job_.hosts[node]) + ".",
                            "Ask for GPUs, and let each rank see all of the job's on its node "
                            "(srun --gpu-bind=none).");
        }
        const auto chosen =
            gpus_by_rank(nodes, recording_ ? recording_->gpu_traffic : Traffic{size_, {}});
        for (int process = 0; process < size_; process++)
            plan.gpus.push_back(
                job_.gpus[job_.positions[process].node][chosen[plan.ranks_by_process[process]]]);
    }

    const Settings &settings_;
    const Job &job_;
    int size_;
    Machine machine_;
    std::optional<Recording> recording_;
};

} // namespace

Map map_with(const std::vector<int> &ranks_by_process, const Placement &launch) {
    std::vector<int> ranks;
    for (const int process : launch.map.ranks_by_slot())
        ranks.push_back(ranks_by_process[process]);
    return Map(ranks);
}

Placement Plan::placement() const {
    return {job.launch.layout, map_with(ranks_by_process, job.launch)};
}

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
    return linked || (settings.hierarchy && settings.values.count("order") == 0) ||
           settings.asks_for_anything();
}

AdviceOptions advice_options(const Settings &settings, const Layout &layout, const Job &job) {
    LevelCosts costs = LevelCosts::usual(layout.levels());
    if (!settings.costs.empty())
        try_file_of(settings.values.at("costs"),
                    [&] { costs = LevelCosts::read(settings.costs, layout.levels()); });
    return {.costs = costs,
            .apart = from_source(settings.source("apart"),
                                 [&] { return settings.apart.within(layout.size()); }),
            .kinds = contains(job.programs, 1) ? job.programs : std::vector<int>()};
}

Machine Machine::of(const Settings &settings, const Job &job) {
    Machine machine{.found = JobNetwork::of(settings, job)};
    Placement &launch = machine.found.detection.launch;
    if (settings.base == Base::launcher)
        launch.map = Map::identity(launch.size());
    if (auto stated = stated_layout(settings, launch.size())) {
        if (settings.order.kind == Kind::file)
            machine.launch_of_file = launch;
        machine.found.detection = {.launch = {std::move(*stated), std::move(launch.map)}};
        machine.is_detected = false;
    }
    return machine;
}

Plan make_plan(const Settings &settings, Machine machine, const Job &job) {
    return Planner(settings, std::move(machine), job).run();
}

std::string summary(const Settings &settings, const Plan &plan) {
    const Layout &layout = plan.job.launch.layout;
    std::string order = "no order";
    if (!settings.learn.empty() && !plan.choice.empty()) {
        order = plan.choice + ", in " + printable(settings.learn) + ",";
    } else if (!plan.choice.empty()) {
        order = "order auto (" + plan.choice + ")";
    } else if (plan.order) {
        const std::string names = order_names(*plan.order, layout.levels());
        order = "order " + plan.order->text() + (names.empty() ? "" : " (" + names + ")");
    } else if (settings.order.kind == Kind::grid) {
        order = "order grid:" + join(settings.order.grid.fitted_to(layout.size()), "x");
    } else if (settings.order.kind != Kind::none) {
        order = "order " + printable(settings.values.at("order").text);
    }
    return order + " on " + (plan.detected ? "detected " : "") +
           (layout.regular() ? "" : "irregular ") + "hierarchy " + describe(layout.levels()) +
           (settings.base == Base::launcher ? " of launcher ranks" : "") + ": " +
           std::to_string(plan.moved()) + " of " + counted(layout.size(), "rank") + " moved" +
           (settings.select.empty() ? "" : ", on cores selected by " + printable(settings.select)) +
           site_lines(settings, plan);
}

} // namespace radixrank
