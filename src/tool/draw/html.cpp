#include "tool/draw/html.hpp"

#include "core/base/text.hpp"

namespace radixrank {
namespace {

const char *const page_start = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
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
</style>
)";

} // namespace

std::string html_page(const std::string &title, const std::string &body) {
    return page_start + html_element("title", title) + "</head><body>\n" +
           html_element("h1", title) + body + "</body></html>\n";
}

std::string html_element(const std::string &name, const std::string &text,
                         const std::string &attributes) {
    return "<" + name + attributes + ">" + markup_escaped(text) + "</" + name + ">\n";
}

std::string html_table(const std::vector<Row> &rows) {
    std::string html = "<div class=\"table\"><table>\n";
    for (const Row &row : rows) {
        html += "<tr>";
        for (std::size_t i = 0; i < row.size(); i++) {
            const std::string &last = rows.back()[i];
            const bool is_number =
                !last.empty() &&
                last.find_first_not_of("0123456789.,", last[0] == '-' ? 1 : 0) == std::string::npos;
            html += html_element(&row == &rows.front() ? "th" : "td", row[i],
                                 is_number ? " class=\"number\"" : "");
        }
        html += "</tr>\n";
    }
    return html + "</table></div>\n";
}

std::string html_verdict(const Words &lines) {
    return "<div class=\"verdict\">\n" +
           join(lines, "", [](const std::string &line) { return html_element("p", line); }) +
           "</div>\n";
}

std::string html_chart(const std::string &svg) {
    return "<div class=\"chart\">" + svg + "</div>\n";
}

} // namespace radixrank
