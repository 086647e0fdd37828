#include "tool/bench/level_costs.hpp"

#include "core/base/quantity.hpp"
#include "tool/bench/runner.hpp"
#include "tool/compare/statistics.hpp"

#include <chrono>

namespace radixrank {
namespace {

constexpr int least_rounds = 3;
constexpr int most_rounds = 9;
constexpr std::chrono::minutes patience_for_rounds(5);
constexpr double negligible = 0.02; // of what an outer level costs

struct CostFigure {
    const char *name;
    double (*in)(const LevelSample &sample);
    double tolerance; // round the median, as a share of it
    double least;     // nanoseconds that real hardware can take
    double most;
};

// A millisecond is a turn of the scheduler, and no cluster's latency.
constexpr CostFigure latency_figure = {
    .name = "a message",
    .in = [](const LevelSample &sample) { return sample.latency; },
    .tolerance = 0.2,
    .least = 10,
    .most = 1e6};

// No rank moves 250 GB/s.
constexpr CostFigure byte_figure = {
    .name = "a byte",
    .in = [](const LevelSample &sample) { return sample.together - sample.overhead; },
    .tolerance = 0.1,
    .least = 0.004,
    .most = 1e6};

constexpr CostFigure lone_byte_figure = {
    .name = "a lone rank's byte",
    .in = [](const LevelSample &sample) { return sample.alone; },
    .tolerance = byte_figure.tolerance,
    .least = byte_figure.least,
    .most = byte_figure.most};

Error untrusted(const std::string &cause) {
    return {cause + "\nNo costs were written.",
            "Measure on idle nodes, with each rank bound to its own core, or with a longer --time.",
            Fault::system};
}

template <class Field>
Sample of_level(const std::vector<CostsRound> &rounds, int level, Field field) {
    Sample values;
    for (const CostsRound &round : rounds)
        values.push_back(std::invoke(field, round[level]));
    return values;
}

double settled(const CostFigure &figure, const std::vector<CostsRound> &rounds,
               const std::vector<Level> &levels, int level) {
    const Sample values = of_level(rounds, level, figure.in);
    const double median = quantile(values, 0.5);
    const std::string subject =
        "at the level " + level_label(levels, level) + ", " + figure.name + " took ";
    if (median < figure.least || median > figure.most)
        throw untrusted(subject + significant(median, 3) + " ns, which cannot be the hardware's.");
    double margin = figure.tolerance * median;
    for (int outer = 0; outer < level; outer++)
        margin = std::max(margin, negligible * quantile(of_level(rounds, outer, figure.in), 0.5));
    const auto agreeing = std::count_if(values.begin(), values.end(), [&](double value) {
        return std::abs(value - median) <= margin;
    });
    if (agreeing < least_rounds || 2 * agreeing <= count_of(values))
        throw untrusted("the figures did not settle in " + counted(count_of(values), "round") +
                        ": " + subject + "from " + significant(quantile(values, 0), 3) + " to " +
                        significant(quantile(values, 1), 3) + " ns.");
    return median;
}

// Figures that settle under a steady load are still not those of idle nodes.
void warn_of_load(const CostsRound &round) {
    double waiting = 0;
    for (const LevelSample &sample : round)
        waiting = std::max(waiting, sample.waiting);
    if (waiting > 0.1)
        say("warning: the ranks waited for a core for " + fixed(100 * waiting, 0) +
            "% of the time, so the nodes are busy or have too many ranks.\nCosts measured so hold "
            "only under the same load.");
}

} // namespace

CostsRound read_costs_round(std::string_view output, const std::vector<Level> &levels) {
    std::map<double, LevelSample> found;
    for (const auto line : split(output, "\n")) {
        Sample numbers;
        for (const auto word :
             words_of(line.substr(std::min(line.find("radixrank-costs "), line.size()))))
            if (const auto number = parse_number(word))
                numbers.push_back(*number);
        if (numbers.size() == 6)
            found[numbers[0]] = {.latency = numbers[1],
                                 .alone = numbers[2],
                                 .together = numbers[3],
                                 .overhead = numbers[4],
                                 .waiting = numbers[5]};
    }
    CostsRound round;
    for (int level = 0; level < count_of(levels); level++) {
        if (levels[level].count > 1 && found.count(level) == 0)
            throw Error("the run gave no result for the level " + level_label(levels, level) + ".",
                        "Check that the launcher passes on all output.", Fault::system);
        round.push_back(found[level]);
    }
    return round;
}

LevelCosts settled_costs(const std::vector<CostsRound> &rounds, const std::vector<Level> &levels) {
    LevelCosts costs{.per_byte = Distances(levels.size()), .per_message = Distances(levels.size())};
    int between_nodes = -1;
    for (int level = 0; level < count_of(levels); level++) {
        if (levels[level].count == 1)
            continue;
        costs.per_message[level] = settled(latency_figure, rounds, levels, level);
        costs.per_byte[level] = settled(byte_figure, rounds, levels, level);
        if (quantile(of_level(rounds, level, &LevelSample::overhead), 0.5) > costs.per_byte[level])
            throw untrusted("at the level " + level_label(levels, level) +
                            ", large messages took hardly longer than tiny ones.");
        if (level <= node_level(levels))
            between_nodes = level;
    }
    costs.make_outer_levels_dearer();
    costs.capacities = Capacities::giving(costs.per_byte, levels);
    if (between_nodes >= 0)
        costs.capacities.rank = 1e9 / settled(lone_byte_figure, rounds, levels, between_nodes);
    return costs;
}

MeasuredCosts measure_costs(const Benchmark &benchmark) {
    const Runner runner(benchmark);
    const Layout layout = runner.find_layout();
    const std::vector<Level> &levels = layout.levels();
    if (!layout.regular() || layout.size() == 1)
        throw Error(
            "costs cannot be measured on " + describe(levels) + " with " +
                counted(layout.size(), "rank") + ".",
            "Launch the same number of ranks in each socket and cache, on two nodes or more.");
    const Words arguments = {"costs", fixed(benchmark.seconds, 9),
                             join(levels, ",", [](const Level &level) { return level.count; })};
    const auto deadline = std::chrono::steady_clock::now() + patience_for_rounds;
    for (std::vector<CostsRound> rounds;;) {
        say("measuring " + describe(levels) + ", round " + std::to_string(rounds.size() + 1));
        rounds.push_back(read_costs_round(runner.output("packed", arguments), levels));
        if (rounds.size() == 1)
            warn_of_load(rounds.front());
        if (count_of(rounds) < least_rounds)
            continue;
        try {
            return {.levels = levels,
                    .costs = settled_costs(rounds, levels),
                    .mpi_library = runner.mpi_library()};
        } catch (const Error &) {
            if (count_of(rounds) == most_rounds || std::chrono::steady_clock::now() > deadline)
                throw;
        }
    }
}

} // namespace radixrank
