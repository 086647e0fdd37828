#include "tool/compare/comparison.hpp"

#include "core/base/error.hpp"
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "core/order/catalogue.hpp"
#include "core/order/order_spec.hpp"
#include "tool/compare/output_file.hpp"
#include "tool/compare/results_folder.hpp"
#include "tool/compare/selections.hpp"
#include "tool/launch/candidates.hpp"
#include "tool/place/placed_launch.hpp"

#include <cmath>
#include <filesystem>
#include <list>

namespace radixrank {
namespace {

std::string key_of(const Configuration &configuration) {
    std::string key = configuration.order;
    for (const auto &[name, value] : configuration.settings)
        key += " " + name + "=" + value;
    return key;
}

Variables resume_key_of(const Comparison &c) {
    Variables setup = own_variables(c.setup);
    setup.insert({{"baseline", c.baseline.order},
                  {"orders", join(c.orders, " ", key_of)},
                  {"max_orders", std::to_string(c.most_orders)},
                  {"comm_size", std::to_string(c.group_size.value_or(0))},
                  {"metric", c.metric ? c.metric->pattern() : ""},
                  {"higher_is_better", c.higher_is_better ? "1" : "0"},
                  {"check", c.check ? c.check->pattern() : ""}});
    if (c.recording)
        setup["profile"] = c.recording->checksum;
    const std::string tried = join(c.tried, "; ", [](const auto &one) { return one.text; });
    // Only those in use, so that files from before they existed can be resumed.
    for (const auto &[name, value] :
         Variables{{"try", tried},
                   {"selections", c.searches_selections ? "all" : join(c.selections, " ")},
                   {"via", c.goes_via_launcher ? "launcher" : ""},
                   {"prepare", c.prepare},
                   {"metric_file", c.metric_file},
                   {"check_file", c.check_file}})
        if (!value.empty())
            setup[name] = value;
    return setup;
}

std::string names_of(const std::string &order, const std::vector<Level> &levels) {
    const OrderSpec spec = OrderSpec::parse(order);
    if (!spec.permutes_levels() || spec.kind == OrderSpec::Kind::names ||
        (spec.kind == OrderSpec::Kind::indices && spec.indices.size() != levels.size()))
        return "";
    return order_names(spec.resolve(levels), levels);
}

class ComparisonRunner {
public:
    explicit ComparisonRunner(const Comparison &comparison)
        : c_(comparison), folder_(c_.folder), scratch_(c_.folder), placer_(scratch_.path("")) {
        if (!c_.metric_file.empty())
            files_.emplace_back("--metric-file", c_.metric_file);
        if (!c_.check_file.empty())
            files_.emplace_back("--check-file", c_.check_file);
    }

    Results run() {
        open();
        for (int round = 0; round < c_.warm_ups; round++)
            if (!perform({.phase = Phase::warm_up, .round = round, .candidate = 0}))
                throw Error("the budget ran out during the warm-up.", "Raise --budget.",
                            Fault::system);
        while (const auto task = experiment().next(runs_left()))
            if (runs_left() == 0 || !perform(*task))
                break;
        results_.finished = !experiment().next();
        folder_.save(results_);
        if (!results_.finished)
            say("the budget is spent. Run the same command again to go on.");
        return results_;
    }

private:
    Experiment &experiment() { return results_.experiment; }

    void note(const std::string &message) const {
        if (!c_.quiet)
            say(message);
    }

    void open() {
        auto saved = c_.fresh ? std::nullopt : folder_.load();
        const int retried = saved ? saved->experiment.forget_unproven_failures() : 0;
        results_.command = c_.setup.launch.command;
        results_.setup = resume_key_of(c_);
        if (saved && (!saved->finished || retried > 0) && saved->command == results_.command &&
            saved->setup == results_.setup) {
            results_ = *saved;
            results_.finished = false;
            say("resuming after " + counted(count_of(experiment().runs), "run") + " in " +
                printable(c_.folder) +
                (retried == 0 ? ""
                              : "\nRetrying " + counted(retried, "failed run") +
                                    ", after which nothing else had run either."));
        } else if (const std::string moved = folder_.archive(); !moved.empty()) {
            note("the earlier results are now in " + printable(moved));
        }
        if (experiment().orders.empty())
            results_.add_candidate(c_.baseline);
        experiment().repeats = c_.repeats;
        experiment().higher_is_better = c_.higher_is_better;
        results_.by_wall_time = !c_.metric;
    }

    std::optional<int> runs_left() const {
        if (c_.budget <= 0)
            return std::nullopt;
        return static_cast<int>(std::clamp((c_.budget - spent_) / (spent_ / runs_made_), 0.0, 1e9));
    }

    std::vector<Configuration> orders_to_try(const Report &report) const {
        std::vector<Configuration> orders = c_.orders;
        if (c_.recording) {
            for (const auto &advised : advised_orders(
                     *c_.recording, report, settings_in_force(c_.setup), c_.most_orders, c_.folder))
                orders.push_back({.order = advised.order,
                                  .name = advised.name,
                                  .description = advised.description});
        } else if (orders.empty() && !c_.tries_selections()) {
            for (const auto &order : other_orders(report, c_.most_orders, c_.group_size))
                orders.push_back(Configuration::of(order));
        }
        return orders;
    }

    Words selections_to_try() const {
        if (!c_.searches_selections)
            return c_.selections;
        const auto nodes = read_inspection(scratch_.path("inspection"));
        if (!nodes)
            throw Error("--select all: the warm-up did not say which cores its nodes have.",
                        "Name the orders to select by.", Fault::system);
        const auto fullest =
            std::max_element(nodes->begin(), nodes->end(), [](const auto &a, const auto &b) {
                return a.ranks.size() < b.ranks.size();
            });
        return from_source("--select all", [&] {
            return distinct_selections(*fullest, settings_in_force(c_.setup).cores_per_rank,
                                       c_.most_orders);
        });
    }

    // The first run shows what the hierarchy is, and so which orders there are.
    void choose_orders(const Report &report) {
        const auto &levels = report.placement.layout.levels();
        results_.hierarchy = describe(levels);
        const auto orders = orders_to_try(report);
        const auto tried = with_selections(c_.tried, selections_to_try());
        for (Configuration candidate : with_and_without(c_.baseline, orders, tried)) {
            if (!candidate.changes_hierarchy())
                candidate.levels = names_of(candidate.order, levels);
            results_.add_candidate(candidate);
        }
        std::string message =
            "comparing " +
            counted(count_of(experiment().orders) - 1, tried.empty() ? "order" : "combination") +
            (tried.empty() ? " of " : " of order and settings on ") + results_.hierarchy +
            " with " + results_.label(0);
        if (c_.orders.empty() && !c_.recording && count_of(orders) == c_.most_orders)
            message += (tried.empty() ? "; that is" : "; the orders are") +
                       std::string(" a sample of its ") + fixed(order_count(count_of(levels)), 0);
        if (!c_.recording && !c_.tries_selections() && report.detected && levels.size() == 2 &&
            levels.back().name == "rank")
            message +=
                "\nBound ranks, or a --hierarchy with invented levels, give more orders to try.";
        note(message);
    }

    // Fills in the run's value and check, and returns why it cannot count, or "".
    std::string judge(const RunResult &result, const std::string &log, Run &run) {
        if (!result.failure.empty() || !result.report)
            return result.failure;
        const std::string hierarchy = describe(result.report->placement.layout.levels());
        if (!results_.hierarchy.empty() && hierarchy != results_.hierarchy &&
            !results_.configurations[run.task.candidate].changes_hierarchy())
            return "the hierarchy was " + hierarchy + ", not " + results_.hierarchy;
        for (const OutputFile &file : files_)
            if (!has_appeared(file.path()))
                return "it did not write " + quote(file.path());
        const auto source = [&](const std::string &file) { return file.empty() ? log : file; };
        const auto no_match = [](const std::string &option, const std::string &file) {
            return option + " matched no line" + (file.empty() ? "" : " of " + quote(file));
        };
        if (c_.metric) {
            const auto text = c_.metric->last_in(source(c_.metric_file));
            run.value = parse_number(text.value_or("")).value_or(0);
            if (run.value < 1e-100 || run.value > 1e100)
                return text ? "--metric matched " + quote(*text) + ", which is no positive number"
                            : no_match("--metric", c_.metric_file);
        }
        if (c_.check) {
            const auto text = c_.check->last_in(source(c_.check_file));
            if (!text)
                return no_match("--check", c_.check_file);
            run.check = *text;
            const auto &runs = experiment().runs;
            if (!runs.empty() && !same_result(run.check, runs.front().check, c_.tolerance))
                return "the result was " + quote(run.check) + ", not " + quote(runs.front().check);
        }
        return "";
    }

    double seconds_left() const { return std::max(c_.budget - spent_, 0.001); }

    // False if the budget cut the command short.
    bool prepare() {
        if (c_.prepare.empty())
            return true;
        const Launch shell{.command = {"/bin/sh", "-c", c_.prepare},
                           .environment = c_.setup.launch.environment};
        const std::string log = scratch_.path("prepare.log");
        const Finished finished = run_logged(shell, log, c_.budget > 0 ? seconds_left() : 0);
        spent_ += finished.seconds;
        if (finished.timed_out || finished.failure().empty())
            return !finished.timed_out;
        const std::string kept = folder_.keep(log);
        const std::string tail = tail_of(kept);
        throw Error("--prepare " + quote(c_.prepare) + " failed: " + finished.failure() + ".",
                    "No order is blamed. Once it can succeed, the same command resumes.\n"
                    "Its output is in " +
                        printable(kept) + (tail.empty() ? "" : ":\n" + tail),
                    Fault::system);
    }

    // False if the budget cut the run short.
    bool perform(const Task &task) {
        if (!prepare())
            return false;
        // After the command, which may have copied a case with an old log in it.
        for (OutputFile &file : files_)
            if (const std::string renamed = file.clear(); !renamed.empty())
                say("the earlier " + printable(file.path()) + " is now " + printable(renamed));
        LaunchSetup setup = c_.setup;
        const double left = seconds_left();
        const bool by_budget = c_.budget > 0 && (setup.timeout <= 0 || left < setup.timeout);
        setup.timeout = by_budget ? left : setup.timeout;
        const std::string order = experiment().orders[task.candidate];
        for (const auto &[name, value] : results_.configurations[task.candidate].settings)
            setup.settings[name] = value;
        if (c_.searches_selections && results_.hierarchy.empty())
            setup.settings[variable_of("inspection")] = scratch_.path("inspection");
        const std::string log = scratch_.path("output.log");
        const RunResult result =
            c_.goes_via_launcher ? placer_.run_verified(setup, order, log)
                                 : run_verified(setup, order, log, scratch_.path("report.json"));
        spent_ += result.finished.seconds;
        runs_made_++;
        if (by_budget && result.finished.timed_out)
            return false;

        Run run{.task = task, .seconds = result.finished.seconds, .value = result.finished.seconds};
        run.failure = judge(result, log, run);
        if (!run.failure.empty()) {
            run.log = folder_.keep(log);
            ResultsFolder::keep_beside(run.log, c_.metric_file, ".metric");
            ResultsFolder::keep_beside(run.log, c_.check_file, ".check");
        }
        if (!run.failure.empty() && task.candidate == 0)
            fail_on_baseline(run, result);
        experiment().runs.push_back(run);
        if (results_.hierarchy.empty() && result.report)
            choose_orders(*result.report);
        folder_.save(results_);
        show_progress(run);
        return true;
    }

    [[noreturn]] void fail_on_baseline(const Run &run, const RunResult &result) {
        const int shared = experiment().forget_unproven_failures();
        const bool has_run_before = !experiment().runs.empty();
        if (has_run_before)
            folder_.save(results_);
        const bool bypassed = result.finished.failure().empty() && !result.report;
        const std::string tail = tail_of(run.log);
        std::string cure;
        if (shared > 0)
            cure += "So no order is blamed for the " + counted(shared, "failed run") +
                    " just before it.\n";
        if (has_run_before)
            cure += "Once the launch line can run again, the same command resumes.\n";
        if (bypassed)
            cure += "Check the program with `radixrank doctor PROGRAM`, and that the first node "
                    "shares " +
                    quote(c_.folder) + ".\n";
        cure += "Its output is in " + printable(run.log) + (tail.empty() ? "" : ":\n" + tail);
        throw Error("the baseline run failed, so nothing can be ranked: " + run.failure + ".", cure,
                    Fault::system);
    }

    void show_progress(const Run &run) {
        const int done = count_of(experiment().runs);
        const int to_come =
            experiment().runs_to_come() +
            (run.task.phase == Phase::warm_up ? c_.warm_ups - 1 - run.task.round : 0);
        const std::string outcome = run.failure.empty()
                                        ? significant(run.value, 4) + (c_.metric ? "" : " s")
                                        : printable(run.failure) + "; see " + printable(run.log);
        note("[" + std::to_string(done) + "/" + std::to_string(done + to_come) + "] " +
             name_of(run.task.phase) + " " + results_.label(run.task.candidate) + ": " + outcome);
    }

    const Comparison &c_;
    ResultsFolder folder_;
    TemporaryFolder scratch_;
    LauncherPlacer placer_;
    std::list<OutputFile> files_;
    Results results_;
    double spent_ = 0;
    int runs_made_ = 0;
};

} // namespace

Results run_comparison(const Comparison &comparison) { return ComparisonRunner(comparison).run(); }

} // namespace radixrank
