#include "tool/usage/totals.hpp"

namespace radixrank {
namespace {

class TotalMaker {
public:
    void add(const WatchedJob &job, const CoreHours &hours, const std::vector<Opportunity> &found) {
        total_.runs += job.runs;
        total_.hours += hours;
        total_.hours_without_advice += job.hours_without_advice();
        for (Opportunity own : found) {
            if (own.limited_by == MoveLimit::By::nobody)
                own.limited_by = MoveLimit::By::site; // whose rule would count
            const auto [sum, is_new] =
                by_rule_.try_emplace(std::tuple(own.program, own.needs, own.limited_by), own);
            if (!is_new) {
                sum->second.expected += own.expected;
                sum->second.high += own.high;
                sum->second.tie =
                    std::max(sum->second.tie, own.tie); // any one, but always the same
            }
        }
    }

    GroupTotal finish(const std::string &name) {
        total_.name = name;
        for (auto &[rule, sum] : by_rule_)
            total_.opportunities.push_back(std::move(sum));
        std::stable_sort(
            total_.opportunities.begin(), total_.opportunities.end(),
            [](const Opportunity &a, const Opportunity &b) { return a.middle() > b.middle(); });
        return std::move(total_);
    }

private:
    GroupTotal total_;
    std::map<std::tuple<std::string, Move, MoveLimit::By>, Opportunity> by_rule_;
};

double sum_over(const std::vector<Opportunity> &opportunities, double Opportunity::*hours) {
    double sum = 0;
    for (const Opportunity &own : opportunities)
        sum += own.*hours;
    return sum;
}

} // namespace

double GroupTotal::to_be_had() const { return sum_over(opportunities, &Opportunity::expected); }

double GroupTotal::to_be_had_high() const { return sum_over(opportunities, &Opportunity::high); }

UsageTotals UsageTotals::of(const Usage &usage, GroupBy by) {
    TotalMaker all;
    std::map<std::string, TotalMaker> groups;
    for (const WatchedJob &job : usage.jobs) {
        const CoreHours hours = job.hours();
        const auto found = job.opportunities();
        all.add(job, hours, found);
        groups[by == GroupBy::user ? user_name(job.user) : job.last.program].add(job, hours, found);
    }
    UsageTotals totals{.by = by, .all = all.finish("all")};
    for (auto &[name, maker] : groups)
        totals.groups.push_back(maker.finish(name));
    const auto size = [](const GroupTotal &own) {
        return std::pair(own.to_be_had() + own.to_be_had_high(), own.hours.used);
    };
    std::stable_sort(totals.groups.begin(), totals.groups.end(),
                     [&](const GroupTotal &a, const GroupTotal &b) { return size(a) > size(b); });
    return totals;
}

} // namespace radixrank
