// What `radixrank jobs --by` prints, and its page.
#pragma once

#include "tool/draw/table.hpp"
#include "tool/usage/totals.hpp"

namespace radixrank {

struct TotalsReport {
    Words summary() const; // a few sentences
    std::vector<Row> table() const;
    std::vector<Row> rules() const; // with only a heading if nothing is to be had

    std::string text() const;
    std::string json() const;
    std::string csv() const;

    const Usage &usage;
    UsageTotals totals;
};

std::string totals_page(const Usage &usage);

// "12,345", "12.3" or "0.0123".
std::string hours_text(double hours);

// What would allow it: a rule of by_program, or a user's setting.
std::string rule_for(const Opportunity &opportunity);

extern const char *const totals_legend;

} // namespace radixrank
