// The parts of Results that are for people.
#include "tool/compare/results.hpp"

#include "core/base/permutation.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/draw/charts.hpp"
#include "tool/draw/table.hpp"

#include <cmath>

namespace radixrank {
namespace {

std::string interval(const Ratio &ratio) {
    return fixed(ratio.low, 2) + " to " + (ratio.high > 99 ? "over 99" : fixed(ratio.high, 2));
}

// What the name leaves out: an order's other spelling, or what kind of map it is.
std::string gloss_of(const Configuration &configuration) {
    if (configuration.levels.empty())
        return configuration.description;
    return starts_with(configuration.name, configuration.levels) ? configuration.order
                                                                 : configuration.levels;
}

// Best first, and those without a figure last.
std::vector<int> ranking(const Experiment &e) {
    std::vector<double> costs;
    for (int c = 0; c < count_of(e.orders); c++) {
        const Sample values = e.values(c);
        const bool ranked = e.failure(c).empty() && !values.empty();
        costs.push_back(!ranked ? HUGE_VAL
                                : geometric_mean(values) * (e.higher_is_better ? -1 : 1));
    }
    auto candidates = sequence(count_of(costs));
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](int a, int b) { return costs[a] < costs[b]; });
    return candidates;
}

} // namespace

std::string Results::table() const {
    const Experiment &e = experiment;
    const auto dropped = e.dropped();
    std::vector<Row> rows = {{"order", "levels", "runs", by_wall_time ? "seconds" : "value",
                              "speed-up", "95% interval", ""}};
    for (const int c : ranking(e)) {
        const Sample values = e.values(c);
        Row row = {label(c),
                   printable(gloss_of(configurations[c])),
                   std::to_string(values.size()),
                   "",
                   "",
                   "",
                   ""};
        if (!e.failure(c).empty()) {
            row.back() = "not ranked: " + printable(e.failure(c));
        } else if (values.empty()) {
            row.back() = "not tried";
        } else {
            row[3] = significant(geometric_mean(values), 4);
            if (const auto speedup = e.speedup(c); speedup && c > 0) {
                row[4] = fixed(speedup->value, 2);
                row[5] = interval(*speedup);
            }
            row.back() = c == 0 ? "baseline" : contains(dropped, c) ? "dropped early" : "";
        }
        rows.push_back(row);
    }
    return aligned(rows);
}

std::string Results::verdict() const {
    const Conclusion c = experiment.conclusion();
    const std::string baseline = experiment.orders[0] == "none" ? "the default" : label(0);
    const std::string best = label(c.best);
    if (experiment.orders.size() == 1)
        return "Every order gives this job the same placement, so there is no difference to "
               "measure.";
    if (!c.speedup || c.outcome == Outcome::inconclusive)
        return c.best == 0 ? "No order could be ranked."
                           : "Too few runs for a verdict; so far " + best +
                                 " does best of the other orders.";
    const std::string figure = fixed(c.speedup->value, 2) + " times as fast as " + baseline +
                               " (95% interval " + interval(*c.speedup) +
                               (c.fresh ? ", measured afresh)." : ").");
    if (c.outcome == Outcome::faster)
        return (experiment.orders[c.best] == "none" ? "The " : "Order ") + best + " is " + figure;
    if (c.outcome == Outcome::slower)
        return "Keep " + baseline + ": even the best other order, " + best + ", is only " + figure;
    return "There is no difference beyond the noise: the best other order, " + best + ", is " +
           figure;
}

std::string Results::chart() const {
    const Conclusion conclusion = experiment.conclusion();
    const auto spread = [](const Ratio &r) { return ValueRange{r.value, r.low, r.high}; };
    std::vector<Bar> bars;
    if (conclusion.fresh && conclusion.speedup)
        bars.push_back({.label = label(conclusion.best) + ", afresh",
                        .ratio = spread(*conclusion.speedup),
                        .highlighted = conclusion.outcome == Outcome::faster});
    for (const int c : ranking(experiment)) {
        const auto speedup = c == 0 ? Ratio() : experiment.speedup(c);
        const std::string gloss = gloss_of(configurations[c]);
        if (speedup && experiment.failure(c).empty())
            bars.push_back({.label = label(c) + (gloss.empty() ? "" : " (" + gloss + ")"),
                            .ratio = spread(*speedup),
                            .highlighted = false});
    }
    return ratio_chart("Orders of " + hierarchy,
                       "speed-up over " + label(0) + ", with 95% interval", bars);
}

} // namespace radixrank
