// The report as one HTML file, with no script and nothing to fetch.
#include "core/base/quantity.hpp"
#include "core/base/text.hpp"
#include "tool/draw/charts.hpp"
#include "tool/draw/heat_map.hpp"
#include "tool/draw/html.hpp"
#include "tool/reports/advice_report.hpp"

namespace radixrank {
namespace {

std::string section(const TitledTable &titled) {
    return titled.is_empty() ? "" : html_element("h2", titled.title) + html_table(titled.rows);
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
    return html_element("h2", "Each rank's time") +
           html_chart(rank_chart("Each rank's time", unit.name, layers));
}

} // namespace

std::string AdviceReport::html() const {
    const Traffic traffic = workload.sampled(2000000).flattened();
    const auto maps =
        heat_maps(traffic, target.launch.layout, {target.launch.map, advice.best().map()});
    std::string html = html_verdict(verdict()) + html_element("p", explanation());
    if (const std::string command = command_for(advice.best()); !command.empty())
        html += html_element("p", command_heading()) + html_element("pre", command);
    if (const Candidate *portable = advice.portable())
        html += html_element("p", portable_offer()) + html_element("pre", command_for(*portable));
    for (const auto &remark : remarks())
        html += html_element("p", remark, " class=\"remark\"");
    if (advice.time && !recording.usage.computing_seconds.empty())
        html += time_section(recording.usage.computing_seconds, *advice.time);
    html += section(ranking(12)) + section(phase_table()) +
            html_element("h2", "Traffic between slots") +
            html_element("p", "A slot is a place for a rank. Collectives are included, and traffic "
                              "inside a box stays on its node.") +
            "<div class=\"maps\"><figure>" + html_element("figcaption", "By default") + maps[0] +
            "</figure>";
    if (advice.best().kind != Candidate::Kind::launcher)
        html += "<figure>" +
                html_element("figcaption", "As advised: " + summary().name_of(advice.best())) +
                maps[1] + "</figure>";
    return html_page("radixrank advice",
                     html + "</div>\n" + section(level_table()) + section(communicator_table()));
}

} // namespace radixrank
