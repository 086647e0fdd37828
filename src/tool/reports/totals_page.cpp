// The staff's page.
#include "tool/draw/charts.hpp"
#include "tool/draw/html.hpp"
#include "tool/reports/job_summary.hpp"
#include "tool/reports/totals_report.hpp"

namespace radixrank {
namespace {

constexpr std::size_t most_bars = 15;
constexpr std::size_t most_proven_jobs = 25;
constexpr std::size_t most_rows = 50;

struct ChartPart {
    const char *label;
    const char *colour;
    double (*hours)(const GroupTotal &);
};

constexpr ChartPart parts_of_use[] = {
    {"computing", "#2572c0", [](const GroupTotal &own) { return own.hours.computing; }},
    {"waiting", "#c9d0da", [](const GroupTotal &own) { return own.hours.waiting; }},
    {"transfer", "#e08a1e", [](const GroupTotal &own) { return own.hours.transfer; }},
    {"bad binding", "#b8372f", [](const GroupTotal &own) { return own.hours.bad_binding; }},
    {"not measured", "#6b7280", [](const GroupTotal &own) { return own.hours.not_measured; }}};

constexpr ChartPart parts_of_gain[] = {
    {"saved", "#2e8b50", [](const GroupTotal &own) { return std::max(own.hours.saved, 0.0); }},
    {"to be had", "#e08a1e", [](const GroupTotal &own) { return own.to_be_had(); }},
    {"perhaps more", "#f5d9b0",
     [](const GroupTotal &own) { return own.to_be_had_high() - own.to_be_had(); }}};

// Of the groups with the longest bars. Empty if none has one.
template <std::size_t count>
std::string chart_of(const std::string &title, const UsageTotals &totals,
                     const ChartPart (&parts)[count]) {
    std::vector<std::pair<double, const GroupTotal *>> longest;
    for (const GroupTotal &total : totals.groups) {
        double length = 0;
        for (const ChartPart &part : parts)
            length += part.hours(total);
        if (length > 0)
            longest.emplace_back(length, &total);
    }
    std::stable_sort(longest.begin(), longest.end(),
                     [](const auto &a, const auto &b) { return a.first > b.first; });
    longest.resize(std::min(longest.size(), most_bars));
    Words names;
    for (const auto &[length, total] : longest)
        names.push_back(printable(total->name, 24));
    std::vector<Layer> layers;
    for (const ChartPart &part : parts) {
        layers.push_back({.label = part.label, .colour = part.colour});
        for (const auto &[length, total] : longest)
            layers.back().values.push_back(part.hours(*total));
    }
    return names.empty() ? "" : html_chart(stacked_bars(title, "core-hours", names, layers));
}

std::string table_of_figures(std::vector<Row> rows) {
    for (Row &row : rows)
        for (std::size_t i = 0; i < row.size(); i++)
            if (rows.front()[i] != "program" && rows.front()[i] != "user")
                row[i] = with_commas(row[i]);
    return html_table(rows);
}

std::string first_rows(std::vector<Row> rows) {
    const int left_out = std::max(count_of(rows) - static_cast<int>(most_rows) - 1, 0);
    rows.resize(rows.size() - left_out);
    return table_of_figures(rows) +
           (left_out > 0 ? html_element("p", "`radixrank jobs --csv` also has the other " +
                                                 std::to_string(left_out) + ".")
                         : "");
}

// The largest first.
std::vector<Row> proven_results(const Usage &usage) {
    std::vector<std::pair<double, Row>> found;
    for (const WatchedJob &job : usage.jobs) {
        const double saved = job.hours().saved;
        for (const ArmGain &own : job.measurements())
            if (saved != 0 && (own.gain.is_gain() || own.gain.is_loss())) {
                found.emplace_back(saved, Row{printable(job.last.program, 40), user_name(job.user),
                                              std::to_string(job.last.ranks),
                                              std::to_string(job.runs), name_of(own.treatment),
                                              gain_cell(own.gain), hours_text(saved)});
                break;
            }
    }
    std::sort(found.rbegin(), found.rend());
    std::vector<Row> rows = {
        {"program", "user", "ranks", "runs", "change", "% of a run saved", "core-hours saved"}};
    for (std::size_t place = 0; place < std::min(found.size(), most_proven_jobs); place++)
        rows.push_back(found[place].second);
    return rows;
}

} // namespace

std::string totals_page(const Usage &usage) {
    const TotalsReport programs{.usage = usage, .totals = UsageTotals::of(usage, GroupBy::program)};
    const TotalsReport users{.usage = usage, .totals = UsageTotals::of(usage, GroupBy::user)};
    std::string body = html_verdict(programs.summary());
    if (const std::string chart = chart_of("Gains by program", programs.totals, parts_of_gain);
        !chart.empty())
        body += html_element("h2", "Saved, and still to be had") + chart;
    if (const auto rules = programs.rules(); rules.size() > 1)
        body += html_element("h2", "Rules that would allow more") +
                html_element("p", "A rule in braces goes in the site config's by_program.") +
                table_of_figures(rules);
    if (const auto proven = proven_results(usage); proven.size() > 1)
        body += html_element("h2", "Proven by experiment") +
                html_element("p", "The true saving lies in the range in brackets, 19 times out "
                                  "of 20. A job that has lost goes back to its launch.") +
                table_of_figures(proven);
    for (const auto &[title, report] : {std::pair("By program", &programs), {"By user", &users}})
        if (!report->totals.groups.empty())
            body += html_element("h2", title) + chart_of(title, report->totals, parts_of_use) +
                    first_rows(report->table());
    return html_page("Where the core-hours go", body + html_element("p", totals_legend));
}

} // namespace radixrank
