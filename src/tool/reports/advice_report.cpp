#include "tool/reports/advice_report.hpp"

#include "core/base/json.hpp"
#include "core/base/quantity.hpp"
#include "core/order/order_spec.hpp"
#include "tool/launch/injection.hpp"

namespace radixrank {
namespace {

using Kind = Candidate::Kind;

std::string megabytes(double bytes) { return fixed(bytes / 1e6, bytes > 0 && bytes < 1e5 ? 4 : 1); }

std::string percent(double part, double whole) {
    return fixed(whole > 0 ? 100 * part / whole : 100, 0);
}

// What RADIXRANK_ORDER must be.
std::string order_value(const AdviceReport &report, const Candidate &candidate) {
    if (candidate.order)
        return candidate.order->text();
    if (candidate.kind == Kind::launcher)
        return "none";
    const bool written = &candidate == &report.advice.best() && !report.map_file.empty();
    return written ? "file:" + report.map_file : "auto";
}

Json to_json(const AdviceReport &report, const Candidate &candidate) {
    static constexpr const char *kinds[] = {"default", "order", "tiling", "map"};
    const Prediction &prediction = candidate.prediction;
    return {{"order", order_value(report, candidate)},
            {"hierarchy", describe(candidate.levels)},
            {"kind", kinds[static_cast<int>(candidate.kind)]},
            {"seconds", prediction.seconds},
            {"bytes_between_nodes", prediction.bytes_between_nodes},
            {"bytes", prediction.bytes},
            {"messages", prediction.messages},
            {"busiest_link_bytes", prediction.busiest}};
}

std::vector<const Communicator *> by_bytes(const Recording &recording) {
    std::vector<const Communicator *> list;
    for (const auto &communicator : recording.communicators)
        if (communicator.members.size() > 1 && !communicator.collectives.empty())
            list.push_back(&communicator);
    std::stable_sort(list.begin(), list.end(),
                     [](auto *a, auto *b) { return a->bytes() > b->bytes(); });
    return list;
}

} // namespace

std::string AdviceReport::introduction() const {
    std::string text = counted(recording.ranks(), "rank") + " on " +
                       printable(describe(target.launch.layout.levels())) + ".";
    if (const auto &job = recording.job; job && job->seconds > 0)
        text += " " + printable(job->program) + " ran for " + significant(job->seconds, 3) +
                " s and spent " + significant(job->mpi_seconds, 3) +
                " s in MPI,\nso no placement can save more than " +
                percent(job->mpi_seconds, job->seconds) + "% of that run.";
    return text;
}

std::string AdviceReport::verdict() const {
    const Prediction &before = advice.launcher().prediction;
    const Prediction &after = advice.best().prediction;
    if (advice.best().kind == Kind::launcher)
        return "Advice: keep the default. Nothing is predicted to be more than 1% better.";
    return "Advice: " + printable(advice.best().label()) + ". It is predicted to take " +
           percent(after.seconds, before.seconds) + "% of the default's communication time" +
           (before.bytes_between_nodes > 0
                ? ",\nwith " + megabytes(after.bytes_between_nodes) +
                      " MB between nodes in place of " + megabytes(before.bytes_between_nodes)
                : "") +
           ".";
}

std::string AdviceReport::settings_line() const {
    const Candidate &best = advice.best();
    if (best.kind == Kind::launcher)
        return "";
    const std::string order = order_value(*this, best);
    std::string line = "RADIXRANK_ORDER=" + shell_word(order);
    if (order == "auto")
        line += " RADIXRANK_PROFILE=" + shell_word(profile);
    if (best.order ? target.launch.layout.regular() : own_hierarchy)
        line += " RADIXRANK_HIERARCHY=" + shell_word(describe(best.levels));
    return line;
}

std::vector<Row> AdviceReport::ranking(int top) const {
    std::vector<Row> rows = {{"place", "candidate", "% of default", "MB between nodes"}};
    for (int i = 0; i < count_of(advice.candidates); i++) {
        const Candidate &candidate = advice.candidates[i];
        const std::string names = candidate.kind == Kind::order && candidate.order
                                      ? order_names(*candidate.order, candidate.levels)
                                      : "";
        if (i < top || candidate.kind == Kind::launcher)
            rows.push_back(
                {std::to_string(i + 1),
                 printable(candidate.label() + (names.empty() ? "" : " (" + names + ")")),
                 percent(candidate.prediction.seconds, advice.launcher().prediction.seconds),
                 megabytes(candidate.prediction.bytes_between_nodes)});
    }
    return rows;
}

std::vector<Row> AdviceReport::level_rows() const {
    const Prediction &before = advice.launcher().prediction;
    const Prediction &after = advice.best().prediction;
    std::vector<Row> rows = {{"level", "MB before", "after", "messages before", "after",
                              "busiest link MB before", "after"}};
    for (int level = 0; level < target.launch.layout.depth(); level++)
        rows.push_back({printable(level_label(target.launch.layout.levels(), level)),
                        megabytes(before.bytes[level]), megabytes(after.bytes[level]),
                        fixed(before.messages[level], 0), fixed(after.messages[level], 0),
                        megabytes(before.busiest[level]), megabytes(after.busiest[level])});
    return rows;
}

// One row for those that a rule in the config file cannot tell apart.
std::vector<Row> AdviceReport::communicator_rows() const {
    constexpr std::size_t most_rows = 8;
    std::map<std::tuple<std::string, int, int>, std::vector<const Communicator *>> families;
    for (const Communicator *c : by_bytes(recording))
        families[{c->call, count_of(c->members), c->sequence}].push_back(c);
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
                                  std::to_string(family.size()), megabytes(bytes),
                                  fixed(seconds, 3), printable(mostly->first)});
    }
    std::vector<Row> rows = {{"call", "size", "sequence", "how many", "MB", "seconds", "mostly"}};
    for (const auto &[bytes, row] : sorted)
        if (rows.size() <= most_rows)
            rows.push_back(row);
    return rows;
}

std::string AdviceReport::text(int top) const {
    std::string text = introduction() + "\n\n" + counted(count_of(advice.candidates), "candidate") +
                       (advice.sampled ? ", with a sample of the orders," : "") +
                       " by predicted time:\n" + aligned(ranking(top)) +
                       "\nWhat crosses each level, by default and as advised:\n" +
                       aligned(level_rows());
    if (const auto rows = communicator_rows(); rows.size() > 1)
        text += "\nThe communicators whose collectives move most:\n" + aligned(rows);
    text += "\n" + verdict() + "\n";
    if (const std::string line = settings_line(); !line.empty())
        text += "\n    " + line + "\n";
    return text;
}

std::string AdviceReport::json() const {
    Json candidates = Json::array();
    for (const auto &candidate : advice.candidates)
        candidates.push_back(to_json(*this, candidate));
    Json communicators = Json::array();
    for (const Communicator *c : by_bytes(recording))
        communicators.push_back({{"call", c->call},
                                 {"size", c->members.size()},
                                 {"sequence", c->sequence},
                                 {"first_rank", c->members.front()},
                                 {"bytes", c->bytes()},
                                 {"seconds", c->seconds()}});
    return document({{"ranks", recording.ranks()},
                     {"hierarchy", counts_of(target.launch.layout.levels())},
                     {"seconds", recording.job ? Json(recording.job->seconds) : Json()},
                     {"mpi_seconds", recording.job ? Json(recording.job->mpi_seconds) : Json()},
                     {"sampled", advice.sampled},
                     {"keep_default", advice.best().kind == Kind::launcher},
                     {"best", to_json(*this, advice.best())},
                     {"default", to_json(*this, advice.launcher())},
                     {"candidates", candidates},
                     {"communicators", communicators}});
}

} // namespace radixrank
