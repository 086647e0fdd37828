#include "core/advice/advice.hpp"

#include "core/advice/interleaving.hpp"
#include "core/advice/search.hpp"
#include "core/base/text.hpp"
#include "core/mapping/graph_tilings.hpp"
#include "core/mapping/grid_recognition.hpp"
#include "core/mapping/magc.hpp"
#include "core/mapping/pinned_search.hpp"
#include "core/order/catalogue.hpp"
#include "core/order/grid.hpp"

#include <map>
#include <set>

namespace radixrank {
namespace {

using Kind = Candidate::Kind;

// In flows visited.
constexpr double order_work = 1e8;
constexpr double tiling_work = 2e7;

// The search and the mapper get a sample of more.
constexpr std::size_t most_searched_flows = 2000000;

// Of the whole run, and of the transfer alone if only that is known. A map fitted to a sample of
// the traffic looks a little better than it is.
constexpr double margin_of_run = 0.01;
constexpr double margin_of_transfer = 0.02;
constexpr double margin_for_samples = 0.05;

// An order is offered beside a map if it is predicted to save at least this share of what that
// does.
constexpr double nearly_as_good = 0.8;

bool quicker(const Candidate &a, const Candidate &b) {
    return std::pair(a.run_seconds, a.prediction.seconds) <
           std::pair(b.run_seconds, b.prediction.seconds);
}

// In steps of a schedule.
double simulation_work(Effort effort) {
    return effort == Effort::low ? 1.5e6 : effort == Effort::normal ? 4e6 : 4e7;
}

double search_work(Effort effort) {
    return effort == Effort::low ? 6e7 : effort == Effort::normal ? 2e8 : 2e9;
}

double route_walks(Effort effort) {
    return effort == Effort::low ? 3e6 : effort == Effort::normal ? 6e7 : 6e8;
}

Map with_cores_for_host_traffic(const Map &map, const Traffic &traffic, const Traffic &gpu_traffic,
                                const Layout &layout, const LevelCosts &costs, std::uint64_t seed) {
    if (gpu_traffic.flows.empty())
        return map;
    Traffic host = traffic;
    for (const Flow &flow : gpu_traffic.flows)
        host.flows.push_back({flow.from, flow.to, -flow.bytes, 0});
    host.merge();
    return with_cores_for(Graph(host), layout, costs.per_byte, map, seed);
}

class Adviser {
public:
    Adviser(const Workload &workload, const Recording &recording, const MappingTarget &target,
            const AdviceOptions &options)
        : recording_(recording), target_(target), layout_(target.launch.layout), options_(options),
          run_(recording, workload, target.launch, options.costs), resources_(run_.resources()),
          model_(run_.phases()),
          simulations_(static_cast<int>(std::clamp(
              simulation_work(options.effort.value_or(Effort::normal)) / (run_.work() + 1), 12.0,
              600.0))),
          transfer_by_default_(model_.predict(target.launch.map).seconds),
          sample_(workload.sampled(most_searched_flows)), traffic_(sample_.flattened()),
          graph_(traffic_, options.costs.message_bytes()),
          mapper_{.effort = options.effort.value_or(graph_.sweep_work() > 4e5 ? Effort::low
                                                                              : Effort::normal),
                  .seed = 1},
          is_uneven_(is_computing_uneven(recording.usage)) {
        const double of_transfer =
            workload.is_estimated() ? margin_for_samples : margin_of_transfer;
        advice_.margin =
            recording.job ? std::max(margin_of_run,
                                     workload.is_estimated() ? of_transfer * transfer_share() : 0)
                          : of_transfer;
        advice_.quotas = quotas_for(recording.usage, options.apart, target.launch);
    }

    Advice run() {
        add({.kind = Kind::launcher, .levels = layout_.levels(), .make = [&target = target_] {
                 return target.launch.map;
             }});
        keep_only_quotas_that_can_be_met();
        const Order best_order = add_orders();
        add_grid();
        if (transfer_share() > advice_.margin || advice_.launcher().broken_quota >= 0) {
            add_tilings(best_order);
            simulate_quickest(simulations_ / 2);
            if (!options_.orders_only)
                add_maps();
        }
        simulate_quickest(simulations_ / 6);
        put_first(simplest_of_the_quickest());
        advice_.saves_time = advice_.best().run_seconds < advice_.launcher().run_seconds;
        if (is_uneven_)
            even_out_computing();
        if (!options_.orders_only)
            refine();
        advice_.saving = run_.saving(advice_.best().map());
        advice_.time = run_.time_shares();
        advice_.is_already_placed =
            !(run_.recorded_map() == target_.launch.map) &&
            simulated(run_.recorded_map()) <= (1 + advice_.margin) * advice_.best().run_seconds;
        return std::move(advice_);
    }

private:
    double transfer_share() const {
        return run_.seconds_by_default() > 0
                   ? 1 - run_.seconds_without_transfer() / run_.seconds_by_default()
                   : 0;
    }

    // As if the transfer that holds up the run changed as all transfer does.
    double estimated_run(const Candidate &candidate) const {
        const double of_default =
            transfer_by_default_ > 0 ? candidate.prediction.seconds / transfer_by_default_ : 1;
        return run_.seconds_by_default() * (1 - transfer_share() * (1 - of_default));
    }

    Map allowed(const Map &map) const { return target_.launch.within_kinds(map, options_.kinds); }

    double simulated(const Map &map) {
        const auto [known, is_new] = simulated_.try_emplace(map.fingerprint());
        if (is_new)
            known->second = run_.seconds(map);
        return known->second;
    }

    // The phases' model is quick, and so picks those that are worth a simulation. None of the
    // others may then pass for quicker than the best of these.
    void simulate_quickest(int count) {
        auto &all = advice_.candidates;
        std::stable_sort(all.begin(), all.end(), quicker);
        const std::size_t limit = simulated_.size() + count;
        double least = HUGE_VAL;
        for (Candidate &candidate : all) {
            const bool is_allowed = candidate.broken_quota < 0;
            if (candidate.is_estimate &&
                (simulated_.size() < limit || (is_allowed && least == HUGE_VAL))) {
                candidate.run_seconds = simulated(candidate.map());
                candidate.is_estimate = false;
            }
            if (is_allowed && !candidate.is_estimate)
                least = std::min(least, candidate.run_seconds);
        }
        for (Candidate &candidate : all)
            if (candidate.is_estimate)
                candidate.run_seconds = std::max(candidate.run_seconds, least);
    }

    Candidate judged(Candidate candidate, const Map &map) const {
        candidate.prediction = model_.predict(map);
        candidate.run_seconds = estimated_run(candidate);
        candidate.is_estimate = run_.simulates() && !(map == target_.launch.map);
        const Quota *broken = broken_quota(advice_.quotas, layout_, map);
        candidate.broken_quota = broken ? static_cast<int>(broken - advice_.quotas.data()) : -1;
        if (is_uneven_)
            candidate.computing_imbalance =
                computing_imbalance(recording_.usage, layout_, resources_.memory_level(), map);
        return candidate;
    }

    Candidate candidate_for(const Map &map) const {
        return judged(
            {.kind = Kind::map, .levels = layout_.levels(), .make = [map] { return Map(map); }},
            map);
    }

    // Every order is listed, since a user may look for it. Other candidates are listed if new.
    void add(Candidate candidate) {
        if (!options_.kinds.empty())
            candidate.make = [&launch = target_.launch, make = candidate.make, kinds = kinds_] {
                return launch.within_kinds(make(), *kinds);
            };
        const Map map = candidate.map();
        if (seen_.insert(map.fingerprint()).second || candidate.kind == Kind::order)
            advice_.candidates.push_back(judged(candidate, map));
    }

    Candidate simulated_candidate_for(const Map &map) {
        Candidate candidate = candidate_for(map);
        if (std::exchange(candidate.is_estimate, false))
            candidate.run_seconds = simulated(map);
        return candidate;
    }

    void add_map(const Map &map) {
        if (seen_.insert(map.fingerprint()).second)
            advice_.candidates.push_back(simulated_candidate_for(map));
    }

    Map within_quotas(const Map &map) const {
        return allowed(
            with_quotas_met(graph_, layout_, options_.costs.per_byte, advice_.quotas, map));
    }

    // The launcher's map meets all but that of APART. If no map is found that meets both, APART
    // wins. So there is always a safe candidate.
    void keep_only_quotas_that_can_be_met() {
        const Map repaired = within_quotas(target_.launch.map);
        auto &quotas = advice_.quotas;
        quotas.erase(
            std::remove_if(quotas.begin(), quotas.end(),
                           [&](const Quota &quota) { return !meets(quota, layout_, repaired); }),
            quotas.end());
        advice_.candidates.front() = judged(advice_.candidates.front(), target_.launch.map);
        add_map(repaired);
    }

    Order add_orders() {
        const int limit =
            static_cast<int>(std::clamp(order_work / model_.work(), 24.0, 1.0 * most_orders));
        advice_.sampled = order_count(layout_.depth()) > limit;
        auto orders = orders_of(layout_.depth(), limit);
        std::reverse(orders.begin(), orders.end()); // of equals, the more packed comes first
        for (const Order &order : orders)
            add({.kind = Kind::order,
                 .levels = layout_.levels(),
                 .order = order,
                 .order_text = order.text(),
                 .make = [&layout = layout_, order] { return Map(layout, order); }});
        const auto first = advice_.candidates.end() - count_of(orders);
        return orders[std::min_element(first, advice_.candidates.end(), quicker) - first];
    }

    // The steps of a collective's algorithm can look like a grid too, so those phases are left out.
    std::optional<std::vector<int>> find_grid() const {
        Traffic together{.ranks = layout_.size(), .flows = {}};
        std::vector<const Traffic *> tries = {&together};
        for (const auto &phase : sample_.phases) {
            if (phase.is_mostly_recorded) {
                together.add(phase.pairs);
                tries.push_back(&phase.pairs);
            }
        }
        const double least_bytes = 0.1 * traffic_.bytes();
        for (const Traffic *traffic : tries)
            if (auto grid =
                    traffic->bytes() > least_bytes ? recognise_grid(*traffic) : std::nullopt)
                return grid;
        return std::nullopt;
    }

    void add_grid() {
        const auto grid = find_grid();
        if (!grid)
            return;
        advice_.grid = *grid;
        add({.kind = Kind::grid,
             .levels = layout_.levels(),
             .order_text = "grid:" + join(*grid, "x"),
             .make = [&layout = layout_, extents = *grid] { return grid_map(extents, layout); }});
    }

    // Bytes are much quicker to count, and find a large grid's tiles. The model finds the rest.
    void add_tilings(const Order &start) {
        auto tilings = tilings_for(graph_, layout_, options_.costs.per_byte, start, 1e8, 8);
        const Model model(sample_, resources_);
        if (const double tries = std::min(tiling_work / model.work(), 20000.0);
            layout_.regular() && tries >= 100) {
            const auto seconds = [&](const std::vector<int> &slots) {
                return model.predict(slots).seconds;
            };
            const auto quickest =
                find_tilings(layout_.levels(), start, seconds, static_cast<int>(tries), 8);
            tilings.insert(tilings.end(), quickest.begin(), quickest.end());
        }
        if (const int tries = simulations_ / 3;
            layout_.regular() && run_.simulates() && tries >= 10) {
            const auto seconds = [&](const std::vector<int> &slots) {
                return simulated(allowed(Map(inverse(slots))));
            };
            const auto quickest = find_tilings(layout_.levels(), start, seconds, tries, 2);
            tilings.insert(tilings.end(), quickest.begin(), quickest.end());
        }
        for (const Tiling &tiling : tilings)
            add({.kind = Kind::tiling,
                 .levels = tiling.levels(),
                 .order = tiling.order(),
                 .order_text = tiling.order().text(),
                 .make = [tiling] { return tiling.map(); }});
    }

    void add_maps() {
        const Distances &distances = options_.costs.per_byte;
        const Map mapped = map_graph(graph_, layout_, distances, target_.launch.map, mapper_);
        add_map(allowed(mapped));
        std::vector<Map> maps = {
            allowed(remapped_within(graph_, layout_, distances, advice_.quotas, mapped, mapper_)),
            within_quotas(
                std::min_element(advice_.candidates.begin(), advice_.candidates.end(), quicker)
                    ->map()),
            simplest_of_the_quickest()->map()};
        if (const auto interleaved = interleaved_map(sample_, graph_, layout_, distances,
                                                     {.effort = Effort::low, .seed = 1}))
            maps.push_back(within_quotas(*interleaved));

        std::map<double, Map> by_time; // equal times are the same placement in all that matters
        for (const Map &map : maps)
            if (const Candidate start = candidate_for(map); start.broken_quota < 0)
                by_time.emplace(start.prediction.seconds, map);
        std::vector<Map> starts;
        starts.reserve(by_time.size());
        for (const auto &[seconds, map] : by_time)
            starts.push_back(map);
        for (const Map &start : starts)
            add_map(start);
        add_map(search_map(space(), starts, search_work(options_.effort.value_or(Effort::normal))));
    }

    SearchSpace space() const {
        return {.workload = sample_,
                .resources = resources_,
                .quotas = advice_.quotas,
                .kinds = options_.kinds};
    }

    // Noise in one run's computing can hide a transfer that will count in the next. So of those
    // that are about equally quick, only those with about the least transfer are kept.
    std::vector<Candidate>::iterator simplest_of_the_quickest() {
        auto &all = advice_.candidates;
        std::stable_sort(all.begin(), all.end(), quicker);
        std::vector<std::vector<Candidate>::iterator> quickest;
        double least_estimate = HUGE_VAL;
        for (auto other = all.begin(); other != all.end(); ++other) {
            if (other->broken_quota >= 0 || other->is_estimate)
                continue;
            if (!quickest.empty() &&
                other->run_seconds > (1 + advice_.margin) * quickest.front()->run_seconds)
                break;
            quickest.push_back(other);
            least_estimate = std::min(least_estimate, estimated_run(*other));
            if (other->kind == Kind::launcher)
                break;
        }
        const auto preference = [&](const Candidate &c) {
            return std::pair(estimated_run(c) > (1 + advice_.margin) * least_estimate, c.kind);
        };
        return *std::min_element(quickest.begin(), quickest.end(),
                                 [&](auto a, auto b) { return preference(*a) < preference(*b); });
    }

    void put_first(std::vector<Candidate>::iterator best) {
        auto &all = advice_.candidates;
        std::iter_swap(all.begin(), best);
        std::stable_sort(all.begin() + 1, all.end(), quicker);
    }

    // Communication may take a hundredth longer for it, or grow while it is negligible. That bound
    // is low, since the real network may be far slower than the costs say.
    void even_out_computing() {
        constexpr double worth_a_change = 0.05;
        auto &all = advice_.candidates;
        const auto &computing = recording_.usage.computing_seconds;
        const double limit = std::max(1.01 * all.front().prediction.seconds,
                                      1e-4 * *std::max_element(computing.begin(), computing.end()));
        const double longest_run =
            std::max((1 + advice_.margin) * all.front().run_seconds, run_.seconds_by_default());
        const auto take_if_more_even = [&](std::vector<Candidate>::iterator other) {
            if (other->broken_quota >= 0 || other->prediction.seconds > limit ||
                other->computing_imbalance > all.front().computing_imbalance - worth_a_change)
                return;
            if (std::exchange(other->is_estimate, false))
                other->run_seconds = simulated(other->map());
            if (other->run_seconds > longest_run)
                return;
            put_first(other);
            advice_.evens_computing = true;
        };
        for (auto other = all.begin() + 1; other != all.end(); ++other)
            take_if_more_even(other);
        if (options_.orders_only)
            return;
        // The search's time is not quite the model's, so it is given half of what is left.
        const double rise = (limit - all.front().prediction.seconds) / 2;
        add_map(with_computing_evened(space(), computing, all.front().map(), rise,
                                      search_work(Effort::low)));
        take_if_more_even(all.end() - 1);
        put_first(all.begin());
    }

    // The step for the routes knows nothing of phases. Unless it has the real routes, it knows no
    // more than the model, and may only choose among maps that the model finds as quick.
    void refine() {
        const Map best = advice_.best().map();
        const Map for_gpus = with_cores_for_host_traffic(best, traffic_, recording_.gpu_traffic,
                                                         layout_, options_.costs, mapper_.seed);
        Map last = target_.routed(traffic_, for_gpus, route_walks(mapper_.effort));
        if (target_.routes && target_.routes->are_assumed &&
            model_.predict(last).seconds > (1 + 1e-9) * model_.predict(for_gpus).seconds)
            last = for_gpus;
        if (last == best || !(allowed(last) == last))
            return;
        advice_.candidates.push_back(simulated_candidate_for(last));
        put_first(advice_.candidates.end() - 1);
        advice_.is_refined = true;
    }

    const Recording &recording_;
    const MappingTarget &target_;
    const Layout &layout_;
    const AdviceOptions &options_;
    // The candidates outlive the options.
    std::shared_ptr<const std::vector<int>> kinds_ =
        std::make_shared<std::vector<int>>(options_.kinds);
    RunModel run_;
    const Resources &resources_;
    const Model &model_;
    int simulations_;            // that the work allows
    double transfer_by_default_; // in the phases' model
    Workload sample_;
    Traffic traffic_;
    Graph graph_;
    MapperOptions mapper_;
    bool is_uneven_;
    Advice advice_;
    std::set<std::uint64_t> seen_;
    std::map<std::uint64_t, double> simulated_; // both by fingerprint
};

} // namespace

std::string Candidate::label() const {
    if (!is_portable())
        return kind == Kind::launcher ? "default" : "graph map";
    return order_text + (kind == Kind::tiling ? " of " + describe(levels) : "");
}

const Candidate &Advice::launcher() const {
    return *std::find_if(candidates.begin(), candidates.end(),
                         [](const Candidate &c) { return c.kind == Kind::launcher; });
}

double Advice::share_of_default(const Candidate &candidate) const {
    return launcher().run_seconds > 0 ? candidate.run_seconds / launcher().run_seconds : 1;
}

const Candidate *Advice::portable() const {
    if (best().kind != Kind::map || evens_computing)
        return nullptr;
    const double by_default = launcher().run_seconds;
    const double limit = std::min(by_default - nearly_as_good * (by_default - best().run_seconds),
                                  by_default / (1 + margin));
    const Candidate *simplest = nullptr;
    for (const Candidate &other : candidates)
        if (other.is_portable() && other.broken_quota < 0 && !other.is_estimate &&
            other.run_seconds <= limit && (!simplest || other.kind < simplest->kind))
            simplest = &other;
    return simplest;
}

Advice advise(const Workload &workload, const Recording &recording, const MappingTarget &target,
              const AdviceOptions &options) {
    return Adviser(workload, recording, target, options).run();
}

Map refined(const Map &map, const Traffic &traffic, const Traffic &gpu_traffic,
            const MappingTarget &target, const LevelCosts &costs, const MapperOptions &options) {
    const Map for_gpus = with_cores_for_host_traffic(map, traffic, gpu_traffic,
                                                     target.launch.layout, costs, options.seed);
    return target.routed(traffic, for_gpus, route_walks(options.effort));
}

} // namespace radixrank
