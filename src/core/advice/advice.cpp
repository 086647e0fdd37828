#include "core/advice/advice.hpp"

#include "core/base/text.hpp"
#include "core/mapping/graph_tilings.hpp"
#include "core/mapping/magc.hpp"
#include "core/order/catalogue.hpp"

#include <set>

namespace radixrank {
namespace {

using Kind = Candidate::Kind;

constexpr double order_work = 7e8;

class Adviser {
public:
    Adviser(const Recording &recording, const MappingTarget &target, const AdviceOptions &options)
        : recording_(recording), target_(target), options_(options),
          workload_(Workload::of(recording)),
          model_(workload_, target.launch.layout, options.costs) {}

    Advice run() {
        const Layout &layout = target_.launch.layout;
        add(Kind::launcher, layout.levels(), {}, [&target = target_] { return target.launch.map; });
        const int limit =
            static_cast<int>(std::clamp(order_work / model_.work(), 24.0, 1.0 * most_orders));
        advice_.sampled = order_count(layout.depth()) > limit;
        auto orders = orders_of(layout.depth(), limit);
        std::reverse(orders.begin(), orders.end()); // of equals, the more packed comes first
        for (const Order &order : orders)
            add(Kind::order, layout.levels(), order,
                [&layout, order] { return Map(layout, order); });

        const Traffic traffic = workload_.flattened();
        const Graph graph(traffic, options_.costs.message_bytes());
        const Order start =
            std::min_element(advice_.candidates.begin() + 1, advice_.candidates.end(), quicker)
                ->order.value_or(orders.front());
        for (const Tiling &tiling :
             tilings_for(graph, layout, options_.costs.per_byte, start, 1e8, 12))
            if (seen_.count(tiling.map().fingerprint()) == 0)
                add(Kind::tiling, tiling.levels(), tiling.order(),
                    [tiling] { return tiling.map(); });
        if (options_.orders_only)
            return ranked();

        const MapperOptions mapper{.effort = options_.effort.value_or(
                                       graph.sweep_work() > 4e5 ? Effort::low : Effort::normal),
                                   .seed = 1};
        const Map mapped =
            map_graph(graph, layout, options_.costs.per_byte, target_.launch.map, mapper);
        if (seen_.count(mapped.fingerprint()) == 0)
            add(Kind::map, layout.levels(), {}, [mapped] { return Map(mapped); });
        Advice advice = ranked();
        const Map best = advice.best().map();
        const Map last =
            refined(best, traffic, recording_.gpu_traffic, target_, options_.costs, mapper);
        if (!(last == best))
            advice.candidates.insert(advice.candidates.begin(),
                                     {.kind = Kind::map,
                                      .levels = layout.levels(),
                                      .make = [last] { return Map(last); },
                                      .prediction = model_.predict(last)});
        return advice;
    }

private:
    static bool quicker(const Candidate &a, const Candidate &b) {
        return a.prediction.seconds < b.prediction.seconds;
    }

    void add(Kind kind, const std::vector<Level> &levels, const std::optional<Order> &order,
             const std::function<Map()> &make) {
        const Map map = make();
        seen_.insert(map.fingerprint());
        advice_.candidates.push_back({.kind = kind,
                                      .levels = levels,
                                      .order = order,
                                      .make = make,
                                      .prediction = model_.predict(map)});
    }

    Advice ranked() {
        auto &all = advice_.candidates;
        const double allowed = all.front().prediction.bytes_between_nodes * (1 + 1e-9);
        const auto is_safe = [&](const Candidate &c) {
            return c.prediction.bytes_between_nodes <= allowed;
        };
        std::stable_sort(all.begin(), all.end(), quicker);
        auto best = std::find_if(all.begin(), all.end(), is_safe);
        const Prediction least = best->prediction;
        for (auto other = best; other != all.end(); ++other)
            if (is_safe(*other) && other->kind < best->kind &&
                other->prediction.seconds <= 1.01 * least.seconds &&
                other->prediction.bytes_between_nodes <= 1.01 * least.bytes_between_nodes)
                best = other;
        std::rotate(all.begin(), best, best + 1);
        return std::move(advice_);
    }

    const Recording &recording_;
    const MappingTarget &target_;
    const AdviceOptions &options_;
    Workload workload_;
    Model model_;
    Advice advice_;
    std::set<std::uint64_t> seen_;
};

} // namespace

Map Candidate::map() const { return make(); }

std::string Candidate::label() const {
    if (!order)
        return kind == Kind::launcher ? "default" : "graph map";
    return order->text() + (kind == Kind::tiling ? " of " + describe(levels) : "");
}

const Candidate &Advice::launcher() const {
    return *std::find_if(candidates.begin(), candidates.end(),
                         [](const Candidate &c) { return c.kind == Kind::launcher; });
}

Advice advise(const Recording &recording, const MappingTarget &target,
              const AdviceOptions &options) {
    return Adviser(recording, target, options).run();
}

Map refined(const Map &map, const Traffic &traffic, const Traffic &gpu_traffic,
            const MappingTarget &target, const LevelCosts &costs, const MapperOptions &options) {
    Map result = map;
    if (!gpu_traffic.flows.empty()) {
        Traffic host = traffic;
        for (const Flow &flow : gpu_traffic.flows)
            host.flows.push_back({flow.from, flow.to, -flow.bytes, 0});
        host.merge();
        result =
            with_cores_for(Graph(host), target.launch.layout, costs.per_byte, map, options.seed);
    }
    const double walks = options.effort == Effort::low    ? 3e6
                         : options.effort == Effort::high ? 6e8
                                                          : 6e7;
    return target.routed(traffic, result, walks);
}

} // namespace radixrank
