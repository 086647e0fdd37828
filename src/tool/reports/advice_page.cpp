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
figure { margin: 0; flex: 1 1 18rem; max-width: 32rem }
figure svg { width: 100%; height: auto }
.table { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #d8dee8; text-align: left }
.number { text-align: right }
.verdict { font-size: 1.15rem; font-weight: 600 }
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

std::string section(const std::string &title, const std::vector<Row> &rows) {
    return rows.size() > 1 ? element("h2", title) + table(rows) : "";
}

} // namespace

std::string AdviceReport::html() const {
    const Traffic traffic = workload.sampled(2000000).flattened();
    const auto maps =
        heat_maps(traffic, target.launch.layout, {target.launch.map, advice.best().map()});
    std::string html = head + (recording.matrix ? element("p", recording.matrix->text()) : "") +
                       element("p", introduction()) + element("p", bottleneck()) +
                       element("p", verdict(), " class=\"verdict\"") + element("p", saving());
    if (const std::string command = command_for(advice.best()); !command.empty())
        html += element("p", command_heading()) + element("pre", command);
    if (const Candidate *portable = advice.portable())
        html += element("p", portable_offer()) + element("pre", command_for(*portable));
    for (const auto &remark : remarks())
        html += element("p", remark, " class=\"remark\"");
    html += section("Placements by predicted communication time", ranking(12)) +
            section("The phases, which take turns", phase_rows()) +
            element("h2", "Traffic between slots") +
            element("p", "Senders run down and receivers across, collectives included. Traffic "
                         "inside a box stays on its node.") +
            "<div class=\"maps\"><figure>" + element("figcaption", "By default") + maps[0] +
            "</figure>";
    if (advice.best().kind != Candidate::Kind::launcher)
        html += "<figure>" + element("figcaption", "As advised: " + name_of(advice.best())) +
                maps[1] + "</figure>";
    return html + "</div>\n" + section("What crosses each level", level_rows()) +
           section("The communicators whose collectives move most", communicator_rows()) +
           "</body></html>\n";
}

} // namespace radixrank
