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

// A map fitted to a sample of the traffic looks a little better than it is.
constexpr double usual_margin = 0.02;
constexpr double margin_for_samples = 0.05;

// An order is offered beside a map if it is predicted to take at most so many times as long.
constexpr double nearly_as_good = 1.1;

bool quicker(const Candidate &a, const Candidate &b) {
    return a.prediction.seconds < b.prediction.seconds;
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
          resources_(layout_, options.costs), model_(workload, resources_),
          sample_(workload.sampled(most_searched_flows)), traffic_(sample_.flattened()),
          graph_(traffic_, options.costs.message_bytes()),
          mapper_{.effort = options.effort.value_or(graph_.sweep_work() > 4e5 ? Effort::low
                                                                              : Effort::normal),
                  .seed = 1},
          is_uneven_(is_computing_uneven(recording.usage)) {
        advice_.margin = workload.is_estimated() ? margin_for_samples : usual_margin;
        advice_.quotas = quotas_for(recording.usage, options.apart, target.launch);
    }

    Advice run() {
        add({.kind = Kind::launcher, .levels = layout_.levels(), .make = [&target = target_] {
                 return target.launch.map;
             }});
        keep_only_quotas_that_can_be_met();
        const Order best_order = add_orders();
        add_grid();
        add_tilings(best_order);
        if (!options_.orders_only)
            add_maps();
        put_first(simplest_of_the_quickest());
        if (is_uneven_)
            even_out_computing();
        if (!options_.orders_only)
            refine();
        return std::move(advice_);
    }

private:
    Candidate judged(Candidate candidate, const Map &map) const {
        candidate.prediction = model_.predict(map);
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
    void add(const Candidate &candidate) {
        const Map map = candidate.map();
        if (seen_.insert(map.fingerprint()).second || candidate.kind == Kind::order)
            advice_.candidates.push_back(judged(candidate, map));
    }

    void add_map(const Map &map) {
        if (seen_.insert(map.fingerprint()).second)
            advice_.candidates.push_back(candidate_for(map));
    }

    Map within_quotas(const Map &map) const {
        return with_quotas_met(graph_, layout_, options_.costs.per_byte, advice_.quotas, map);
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
        add_map(mapped);
        std::vector<Map> maps = {
            remapped_within(graph_, layout_, distances, advice_.quotas, mapped, mapper_),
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
        add_map(starts.front());
        add_map(search_map(space(), starts, search_work(options_.effort.value_or(Effort::normal))));
    }

    SearchSpace space() const {
        return {.workload = sample_, .resources = resources_, .quotas = advice_.quotas};
    }

    std::vector<Candidate>::iterator simplest_of_the_quickest() {
        auto &all = advice_.candidates;
        std::stable_sort(all.begin(), all.end(), quicker);
        auto best = std::find_if(all.begin(), all.end(),
                                 [](const Candidate &c) { return c.broken_quota < 0; });
        const double limit = (1 + advice_.margin) * best->prediction.seconds;
        for (auto other = best; other != all.end() && other->prediction.seconds <= limit; ++other)
            if (other->broken_quota < 0 && other->kind < best->kind)
                best = other;
        return best;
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
        const auto take_if_more_even = [&](std::vector<Candidate>::iterator other) {
            if (other->broken_quota >= 0 || other->prediction.seconds > limit ||
                other->computing_imbalance > all.front().computing_imbalance - worth_a_change)
                return;
            put_first(other);
            advice_.evens_computing = true;
        };
        for (auto other = all.begin() + 1; other != all.end(); ++other)
            take_if_more_even(other);
        if (options_.orders_only)
            return;
        // The search's time is not quite the model's, so it is given half of what is left.
        const double allowed = (limit - all.front().prediction.seconds) / 2;
        add_map(with_computing_evened(space(), computing, all.front().map(), allowed,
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
        if (last == best)
            return;
        advice_.candidates.push_back(candidate_for(last));
        put_first(advice_.candidates.end() - 1);
        advice_.is_refined = true;
    }

    const Recording &recording_;
    const MappingTarget &target_;
    const Layout &layout_;
    const AdviceOptions &options_;
    Resources resources_;
    Model model_;
    Workload sample_;
    Traffic traffic_;
    Graph graph_;
    MapperOptions mapper_;
    bool is_uneven_;
    Advice advice_;
    std::set<std::uint64_t> seen_;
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

const Candidate *Advice::portable() const {
    if (best().kind != Kind::map || evens_computing)
        return nullptr;
    const double limit = std::min(nearly_as_good * best().prediction.seconds,
                                  launcher().prediction.seconds / (1 + margin));
    const Candidate *simplest = nullptr;
    for (const Candidate &other : candidates)
        if (other.is_portable() && other.broken_quota < 0 && other.prediction.seconds <= limit &&
            (!simplest || other.kind < simplest->kind))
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
