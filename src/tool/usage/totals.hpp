// Core-hours by program or by user.
#pragma once

#include "tool/usage/usage.hpp"

namespace radixrank {

enum class GroupBy { program, user };

struct GroupTotal {
    double to_be_had() const;
    double to_be_had_high() const;

    std::string name = {};
    int runs = 0;
    CoreHours hours = {};
    double hours_without_advice = 0;             // as in WatchedJob
    std::vector<Opportunity> opportunities = {}; // one for each rule, the largest first
};

struct UsageTotals {
    static UsageTotals of(const Usage &usage, GroupBy by);

    GroupBy by = GroupBy::program;
    GroupTotal all = {};
    std::vector<GroupTotal> groups = {}; // those with the most to be had first, then the most used
};

} // namespace radixrank
