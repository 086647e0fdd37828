// The tables that the text and the page share.
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/reports/advice_report.hpp"

#include <map>

namespace radixrank {
namespace {

// Candidates of about one predicted time, of which one stands for all.
struct Fold {
    const Candidate *shown;
    double seconds; // of its first
    int others = 0;
};

// The advice and the default always show themselves. Elsewhere the simplest does.
std::vector<Fold> folded(const Advice &advice) {
    const double same = 1 + advice.margin;
    std::vector<Fold> folds;
    const auto start_fold = [&](const Candidate &first) {
        folds.push_back({.shown = &first, .seconds = first.run_seconds});
    };
    start_fold(advice.best());
    if (&advice.launcher() != &advice.best())
        start_fold(advice.launcher());
    const int fixed_folds = count_of(folds);
    for (const Candidate &candidate : advice.candidates) {
        if (&candidate == &advice.best() || &candidate == &advice.launcher())
            continue;
        const double seconds = candidate.run_seconds;
        const auto fold = std::find_if(folds.begin(), folds.end(), [&](const Fold &known) {
            const bool allowed_alike =
                (known.shown->broken_quota < 0) == (candidate.broken_quota < 0);
            return (allowed_alike || known.shown->broken_quota < 0) &&
                   seconds <= same * known.seconds && known.seconds <= same * seconds;
        });
        if (fold == folds.end()) {
            start_fold(candidate);
            continue;
        }
        fold->others++;
        if (fold - folds.begin() >= fixed_folds && candidate.kind < fold->shown->kind &&
            candidate.broken_quota == fold->shown->broken_quota)
            fold->shown = &candidate;
    }
    std::stable_sort(folds.begin(), folds.end(), [](const Fold &a, const Fold &b) {
        return a.shown->run_seconds < b.shown->run_seconds;
    });
    return folds;
}

std::string note_on(const AdviceReport &report, const Fold &fold) {
    const Advice &advice = report.advice;
    const Candidate &candidate = *fold.shown;
    if (&candidate == &advice.best())
        return "advised";
    if (candidate.broken_quota >= 0)
        return "refused: " + report.refusal_of(candidate);
    if (candidate.run_seconds >= advice.best().run_seconds)
        return "";
    return advice.evens_computing ? "computes less evenly" : "ignores GPUs and routes";
}

std::string first_node_text(const Layout &layout, const Map &map) {
    std::vector<int> ranks(map.ranks_by_slot().begin(),
                           map.ranks_by_slot().begin() + layout.node_starts()[1]);
    std::sort(ranks.begin(), ranks.end());
    return runs_text(ranks, 4);
}

} // namespace

TitledTable AdviceReport::ranking(int top) const {
    const ByteUnit unit =
        ByteUnit::for_amount(std::max(totals_of(advice.launcher()).bytes_between_nodes,
                                      totals_of(advice.best()).bytes_between_nodes));
    std::vector<Row> rows = {{"placement", "time, % of default", unit.name + " between nodes",
                              "ranks on node 0", "others as quick", ""}};
    for (const Fold &fold : folded(advice)) {
        const Candidate &candidate = *fold.shown;
        if (count_of(rows) <= top || &candidate == &advice.best() ||
            &candidate == &advice.launcher())
            rows.push_back({summary().name_of(candidate),
                            percent_text(advice.share_of_default(candidate)),
                            unit.number(totals_of(candidate).bytes_between_nodes),
                            first_node_text(target.launch.layout, candidate.map()),
                            std::to_string(fold.others), note_on(*this, fold)});
    }
    const bool is_range = advice.saving && advice.saving->low < advice.saving->high;
    return {.title = counted(count_of(advice.candidates), "placement") +
                     (advice.sampled ? ", with a sample of the orders," : "") +
                     " by the predicted time of " +
                     (advice.saving ? "the whole run" : "the transfer") +
                     (is_range && advice.time && advice.time->is_measured
                          ? ", if the network is as slow as the run allows"
                          : ""),
            .rows = rows};
}

TitledTable AdviceReport::phase_table() const {
    constexpr std::size_t most_rows = 5;
    const Prediction &before = advice.launcher().prediction;
    const Prediction &after = advice.best().prediction;
    std::multimap<double, Row, std::greater<>> sorted;
    for (int phase = 0; phase < count_of(workload.phases); phase++)
        if (const double seconds = before.phases[phase].seconds; seconds > 0.01 * before.seconds)
            sorted.emplace(seconds, Row{workload.phases[phase].subject,
                                        percent_text(seconds / before.seconds),
                                        percent_text(after.phases[phase].seconds / before.seconds),
                                        2 * before.phases[phase].message_seconds > seconds
                                            ? "the number of messages"
                                            : summary().resource_of(before.phases[phase])});
    std::vector<Row> rows = {{"traffic", "% by default", "% as advised", "held up by"}};
    for (const auto &[seconds, row] : sorted)
        if (rows.size() <= most_rows && sorted.size() > 1)
            rows.push_back(row);
    return {.title = "Each kind of traffic's share of the default's time for transfer",
            .rows = rows};
}

TitledTable AdviceReport::level_table() const {
    const LevelTotals before = totals_of(advice.launcher());
    const LevelTotals after = totals_of(advice.best());
    const ByteUnit unit =
        ByteUnit::for_amount(*std::max_element(before.bytes.begin(), before.bytes.end()));
    std::vector<Row> rows = {{"from one to another", unit.name + " by default", "as advised",
                              "messages by default", "as advised",
                              unit.name + " of the busiest by default", "as advised"}};
    for (int level = 0; level < target.launch.layout.depth(); level++)
        rows.push_back({printable(level_label(target.launch.layout.levels(), level)),
                        unit.number(before.bytes[level]), unit.number(after.bytes[level]),
                        fixed(before.messages[level], 0), fixed(after.messages[level], 0),
                        unit.number(before.busiest[level]), unit.number(after.busiest[level])});
    return {.title = "How far the traffic goes", .rows = rows};
}

// One row for those that a rule in the config file cannot tell apart.
TitledTable AdviceReport::communicator_table() const {
    constexpr std::size_t most_rows = 5;
    std::map<std::tuple<std::string, int, int>, std::vector<const Communicator *>> families;
    for (const Communicator *c : communicators_by_bytes())
        families[{c->call, count_of(c->members), c->sequence}].push_back(c);
    double most = 0;
    for (const auto &[key, family] : families)
        most = std::max(most, family.front()->bytes() * count_of(family));
    const ByteUnit unit = ByteUnit::for_amount(most);
    std::multimap<double, Row, std::greater<>> sorted;
    for (const auto &[key, family] : families) {
        std::map<std::string, double> by_name;
        double bytes = 0;
        double seconds = 0;
        for (const Communicator *c : family) {
            bytes += c->bytes();
            seconds += c->seconds() / count_of(family);
            for (const auto &use : c->collectives)
                by_name[use.name] += use.bytes();
        }
        const auto mostly =
            std::max_element(by_name.begin(), by_name.end(),
                             [](const auto &a, const auto &b) { return a.second < b.second; });
        const auto &[call, size, sequence] = key;
        sorted.emplace(bytes, Row{printable(call), std::to_string(size), std::to_string(sequence),
                                  std::to_string(family.size()), unit.number(bytes),
                                  fixed(seconds, 3), printable(mostly->first)});
    }
    std::vector<Row> rows = {{"made by", "ranks", "nth of its kind", "how many", unit.name,
                              "seconds", "main collective"}};
    for (const auto &[bytes, row] : sorted)
        if (rows.size() <= most_rows && bytes > 0)
            rows.push_back(row);
    return {.title = "The communicators whose collectives move most", .rows = rows};
}

} // namespace radixrank
