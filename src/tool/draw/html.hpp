// The parts of a page that has no script and nothing to fetch. All text is escaped here.
#pragma once

#include "tool/draw/table.hpp"

namespace radixrank {

std::string html_page(const std::string &title, const std::string &body);

std::string html_element(const std::string &name, const std::string &text,
                         const std::string &attributes = "");

// The first row is the heading.
std::string html_table(const std::vector<Row> &rows);

// A box for the answer, whose last line is bold.
std::string html_verdict(const std::vector<std::string> &lines);

std::string html_chart(const std::string &svg);

} // namespace radixrank
