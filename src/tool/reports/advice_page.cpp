// The report as one HTML file, with no script and nothing to fetch.
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/draw/charts.hpp"
#include "tool/draw/heat_map.hpp"
#include "tool/reports/advice_report.hpp"

namespace radixrank {
namespace {

const char *const head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>radixrank advice</title>
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin-top: 2rem }
pre { background: #eef2f7; padding: .7rem; white-space: pre-wrap; overflow-wrap: anywhere }
.maps { display: flex; flex-wrap: wrap; gap: 1.5rem }
figure { margin: 0; flex: 1 1 18rem; max-width: 32rem }
figure svg { width: 100%; height: auto }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #d8dee8; text-align: left }
.number { text-align: right }
.verdict { font-size: 1.1rem; background: #eef2f7; padding: .4rem 1rem }
.verdict p:last-child { font-weight: 600 }
.chart svg { width: 100%; max-width: 52rem; height: auto }
.remark { border-left: 4px solid #d9a441; padding-left: .7rem }
</style></head><body>
<h1>radixrank advice</h1>
)";

std::string element(const std::string &name, const std::string &text,
                    const std::string &attributes = "") {
    return "<" + name + attributes + ">" + markup_escaped(text) + "</" + name + ">\n";
}

std::string table(const std::vector<Row> &rows) {
    std::string html = "<div class=\"table\"><table>\n";
    for (const Row &row : rows) {
        html += "<tr>";
        for (std::size_t i = 0; i < row.size(); i++) {
            const bool number = !rows.back()[i].empty() && rows.back()[i].find_first_not_of(
                                                               "0123456789.") == std::string::npos;
            html += element(&row == &rows.front() ? "th" : "td", row[i],
                            number ? " class=\"number\"" : "");
        }
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string section(const TitledTable &titled) {
    return titled.is_empty() ? "" : element("h2", titled.title) + table(titled.rows);
}

// The transfer that holds up the run holds up every rank, and the rest of a rank's time is waiting.
std::string time_section(const std::vector<double> &computing, const TimeShares &time) {
    const TimeUnit unit = TimeUnit::for_amount(time.seconds);
    std::vector<Layer> layers = {{.label = "computing", .colour = "#2572c0"},
                                 {.label = "waiting", .colour = "#c9d0da"},
                                 {.label = "transfer", .colour = "#e08a1e"}};
    for (const double seconds : computing) {
        const double own = std::min(seconds, time.seconds);
        const double transfer = std::min(time.transfer * time.seconds, time.seconds - own);
        layers[0].values.push_back(own / unit.seconds);
        layers[1].values.push_back((time.seconds - own - transfer) / unit.seconds);
        layers[2].values.push_back(transfer / unit.seconds);
    }
    return element("h2", "Each rank's time") + "<div class=\"chart\">" +
           rank_chart("Each rank's time", unit.name, layers) + "</div>\n";
}

} // namespace

std::string AdviceReport::html() const {
    const Traffic traffic = workload.sampled(2000000).flattened();
    const auto maps =
        heat_maps(traffic, target.launch.layout, {target.launch.map, advice.best().map()});
    std::string html = std::string(head) + "<div class=\"verdict\">\n";
    for (const std::string &line : verdict())
        html += element("p", line);
    html += "</div>\n" + element("p", explanation());
    if (const std::string command = command_for(advice.best()); !command.empty())
        html += element("p", command_heading()) + element("pre", command);
    if (const Candidate *portable = advice.portable())
        html += element("p", portable_offer()) + element("pre", command_for(*portable));
    for (const auto &remark : remarks())
        html += element("p", remark, " class=\"remark\"");
    if (advice.time && !recording.usage.computing_seconds.empty())
        html += time_section(recording.usage.computing_seconds, *advice.time);
    html += section(ranking(12)) + section(phase_table()) + element("h2", "Traffic between slots") +
            element("p", "A slot is a place for a rank. Collectives are included, and traffic "
                         "inside a box stays on its node.") +
            "<div class=\"maps\"><figure>" + element("figcaption", "By default") + maps[0] +
            "</figure>";
    if (advice.best().kind != Candidate::Kind::launcher)
        html += "<figure>" +
                element("figcaption", "As advised: " + summary().name_of(advice.best())) + maps[1] +
                "</figure>";
    return html + "</div>\n" + section(level_table()) + section(communicator_table()) +
           "</body></html>\n";
}

} // namespace radixrank
