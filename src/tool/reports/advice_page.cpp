// The report as one HTML file, with no script and nothing to fetch.
#include "core/base/text.hpp"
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
figure { margin: 0; flex: 1 1 18rem }
figure svg { width: 100%; height: auto }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #d8dee8; text-align: left }
.number { text-align: right }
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
            const bool number =
                rows.back()[i].find_first_not_of("0123456789.") == std::string::npos;
            html += element(&row == &rows.front() ? "th" : "td", row[i],
                            number ? " class=\"number\"" : "");
        }
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

} // namespace

std::string AdviceReport::html() const {
    const Traffic traffic = Workload::of(recording).flattened();
    const auto maps =
        heat_maps(traffic, target.launch.layout, {target.launch.map, advice.best().map()});
    std::string html = head + element("p", introduction()) +
                       element("p", verdict(), " style=\"font-weight: 600\"");
    if (const std::string line = settings_line(); !line.empty())
        html += element("pre", line);
    html += element("h2", "Traffic between slots") +
            element("p", "Senders run down and receivers across, collectives included. Traffic "
                         "inside a box stays on its node.") +
            "<div class=\"maps\"><figure>" + element("figcaption", "Before: the default") +
            maps[0] + "</figure><figure>" +
            element("figcaption", "After: " + advice.best().label()) + maps[1] +
            "</figure></div>\n" + element("h2", "What crosses each level") + table(level_rows()) +
            element("h2", "Ranking of " + counted(count_of(advice.candidates), "candidate")) +
            table(ranking(200));
    if (const auto rows = communicator_rows(); rows.size() > 1)
        html += element("h2", "The communicators whose collectives move most") + table(rows);
    return html + "</body></html>\n";
}

} // namespace radixrank
