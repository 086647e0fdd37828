#include "tool/reports/totals_report.hpp"

#include "core/advice/run_summary.hpp"
#include "core/base/quantity.hpp"
#include "core/config/site_policy.hpp"

namespace radixrank {
namespace {

constexpr std::size_t most_rules_shown = 25;

struct HoursColumn {
    const char *heading;
    const char *field;
    double CoreHours::*hours;
};

constexpr HoursColumn hours_columns[] = {
    {.heading = "used", .field = "used", .hours = &CoreHours::used},
    {.heading = nullptr, .field = "computing", .hours = &CoreHours::computing},
    {.heading = "waiting", .field = "waiting", .hours = &CoreHours::waiting},
    {.heading = "transfer", .field = "transfer", .hours = &CoreHours::transfer},
    {.heading = "bad binding", .field = "bad_binding", .hours = &CoreHours::bad_binding},
    {.heading = "not measured", .field = "not_measured", .hours = &CoreHours::not_measured},
    {.heading = nullptr, .field = "badly_bound", .hours = &CoreHours::badly_bound},
    {.heading = "saved", .field = "saved", .hours = &CoreHours::saved}};

const char *key_of(GroupBy by) { return by == GroupBy::user ? "user" : "program"; }

std::string remark_on(const Opportunity &own) {
    Words remarks;
    if (own.limited_by == MoveLimit::By::user)
        remarks.emplace_back("its user has set a lower one");
    if (own.limited_by == MoveLimit::By::launch)
        remarks.emplace_back("it has an order of its own");
    if (!own.tie.empty())
        remarks.push_back("only if it works under any order: " + printable(own.tie));
    return join(remarks, "; ");
}

// All of a table's hours have as many decimals, which give its largest three digits.
int decimals_for(double largest) {
    return largest > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(largest))), 0, 7)
                       : 0;
}

Json total_to_json(const GroupTotal &total, GroupBy by) {
    Json item = {{key_of(by), total.name}, {"runs", total.runs}};
    for (const HoursColumn &column : hours_columns)
        item[std::string("core_hours_") + column.field] = total.hours.*column.hours;
    item["core_hours_to_be_had"] = total.to_be_had();
    item["core_hours_to_be_had_high"] = total.to_be_had_high();
    item["core_hours_without_advice"] = total.hours_without_advice;
    return item;
}

Json rules_to_json(const GroupTotal &total) {
    Json rules = Json::array();
    for (const Opportunity &own : total.opportunities)
        rules.push_back({{"program", own.program},
                         {"core_hours", own.expected},
                         {"core_hours_high", own.high},
                         {"move", name_of(own.needs)},
                         {"rule", rule_for(own)},
                         {"remark", or_null(remark_on(own))}});
    return rules;
}

} // namespace

const char *const totals_legend =
    "The figures are core-hours. Waiting is for other ranks' computing, and only transfer depends "
    "on "
    "the order of ranks. Saved hours are measured against control runs, and count once the gain is "
    "proven. Those to be had are what the same runs are predicted to save under the rule.";

std::string hours_text(double hours) {
    return with_commas(fixed(hours, decimals_for(std::abs(hours))));
}

std::string rule_for(const Opportunity &opportunity) {
    const MoveLimit::By by = opportunity.limited_by;
    return by == MoveLimit::By::user || by == MoveLimit::By::launch
               ? "RADIXRANK_MOVE=" + name_of(opportunity.needs)
               : rule_text(opportunity.program, opportunity.needs);
}

Words TotalsReport::summary() const {
    const GroupTotal &all = totals.all;
    const CoreHours &hours = all.hours;
    if (all.runs == 0)
        return {"No run is known from that time."};
    const auto share = [&](double part) {
        return share_text(hours.used > 0 ? part / hours.used : 0);
    };
    const std::string first = date_text(usage.first_start).substr(0, 10);
    const std::string last = date_text(usage.last_start).substr(0, 10);
    Words lines = {
        with_commas(std::to_string(all.runs)) + (all.runs == 1 ? " run used " : " runs used ") +
            hours_text(hours.used) + " core-hours " +
            (first == last ? "on " + first : "from " + first + " to " + last) + ".",
        share(hours.waiting) + " of those were lost to waiting, " + share(hours.transfer) +
            " to transfer and " + share(hours.bad_binding) + " to bad binding." +
            (hours.badly_bound > 0 ? " Badly bound runs used " + share(hours.badly_bound) + "."
                                   : "")};
    std::string gains =
        hours.saved == 0 ? "No gain is proven yet."
        : hours.saved > 0
            ? "Placement has saved " + hours_text(hours.saved) + " core-hours, as measured."
            : "Placement has cost " + hours_text(-hours.saved) + " core-hours, as measured.";
    if (!all.opportunities.empty()) {
        const int decimals = decimals_for(all.to_be_had_high());
        const std::string least = with_commas(fixed(all.to_be_had(), decimals));
        const std::string most = hours_text(all.to_be_had_high());
        gains += " Still to be had: " + (least == most ? most : least + " to " + most) + ".";
    }
    if (all.hours_without_advice > 0)
        lines.push_back("Jobs with " + hours_text(all.hours_without_advice) +
                        " core-hours of transfer have no prediction yet, and could save no more "
                        "than that.");
    if (all.to_be_had_high() > 2 * all.to_be_had())
        lines.emplace_back(
            "The predictions are wide. They are narrower for a machine whose costs are measured.");
    lines.push_back(gains);
    return lines;
}

std::vector<Row> TotalsReport::table() const {
    const int decimals = decimals_for(totals.all.hours.used / 10);
    std::vector<Row> rows = {{key_of(totals.by), "runs"}};
    for (const HoursColumn &column : hours_columns)
        if (column.heading)
            rows.front().emplace_back(column.heading);
    rows.front().insert(rows.front().end(), {"to be had", "high end"});
    for (const GroupTotal &total : totals.groups) {
        Row &row = rows.emplace_back(Row{printable(total.name, 40), std::to_string(total.runs)});
        for (const HoursColumn &column : hours_columns)
            if (column.heading)
                row.push_back(fixed(total.hours.*column.hours, decimals));
        row.push_back(fixed(total.to_be_had(), decimals));
        row.push_back(fixed(total.to_be_had_high(), decimals));
    }
    return rows;
}

std::vector<Row> TotalsReport::rules() const {
    std::vector<std::pair<const Opportunity *, const GroupTotal *>> all;
    for (const GroupTotal &total : totals.groups)
        for (const Opportunity &own : total.opportunities)
            all.emplace_back(&own, &total);
    std::stable_sort(all.begin(), all.end(), [](const auto &a, const auto &b) {
        return a.first->middle() > b.first->middle();
    });
    all.resize(std::min(all.size(), most_rules_shown));
    const int decimals = decimals_for(totals.all.hours.used / 10);
    std::vector<Row> rows = {
        {key_of(totals.by), "to be had", "high end", "would allow it", "remark"}};
    for (const auto &[own, total] : all)
        rows.push_back({printable(total->name, 40), fixed(own->expected, decimals),
                        fixed(own->high, decimals), rule_for(*own), remark_on(*own)});
    return rows;
}

std::string TotalsReport::text() const {
    std::string lines = join(summary(), "\n") + "\n";
    if (totals.groups.empty())
        return lines;
    const auto of_rules = rules();
    return lines + "\n" + aligned(table()) + (of_rules.size() > 1 ? "\n" + aligned(of_rules) : "") +
           "\n" + wrapped(totals_legend) + "\n";
}

std::string TotalsReport::json() const {
    Json groups = Json::array();
    for (const GroupTotal &total : totals.groups) {
        groups.push_back(total_to_json(total, totals.by));
        groups.back()["rules"] = rules_to_json(total);
    }
    Json all = total_to_json(totals.all, totals.by);
    all.erase(key_of(totals.by));
    const auto date = [](double time) { return time > 0 ? Json(date_text(time)) : Json(); };
    return document({{"format", "radixrank-totals"},
                     {"version", 1},
                     {"by", key_of(totals.by)},
                     {"first_run", date(usage.first_start)},
                     {"last_run", date(usage.last_start)},
                     {"total", all},
                     {"groups", groups}});
}

std::string TotalsReport::csv() const {
    std::vector<Json> items;
    const auto item_of = [&](const GroupTotal &total) {
        Json item = total_to_json(total, totals.by);
        item["rule"] = total.opportunities.empty() ? "" : rule_for(total.opportunities.front());
        return item;
    };
    for (const GroupTotal &total : totals.groups)
        items.push_back(item_of(total));
    return to_csv(item_of({}), items);
}

} // namespace radixrank
