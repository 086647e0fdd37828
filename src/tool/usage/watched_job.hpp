// The steps of one job of one user, added up: where its core-hours went, and what could be had.
#pragma once

#include "core/learn/job_step.hpp"
#include "tool/usage/prospects.hpp"

namespace radixrank {

struct CoreHours {
    CoreHours &operator+=(const CoreHours &other);

    double used = 0;
    // These five make up `used`.
    double computing = 0;
    double waiting = 0;
    double transfer = 0;
    double bad_binding = 0;
    double not_measured = 0;

    double badly_bound = 0; // used by runs with a fault in their binding
    double saved = 0;       // as far as that is proven; a proven loss counts against it
};

// Of one step by its own figures. `share_of_transfer` is as in Prospect.
CoreHours core_hours_of(const JobStep &step, double share_of_transfer = 1);

// Core-hours that a higher MOVE would have saved.
struct Opportunity {
    // They are ranked by this, since a network may be far slower than the usual costs say.
    double middle() const { return (expected + high) / 2; }

    std::string program;
    Move needs = Move::safe;
    MoveLimit::By limited_by = MoveLimit::By::site;
    std::string tie = {}; // if it needs `ranks`
    double expected = 0;
    double high = 0;
};

class WatchedJob {
public:
    WatchedJob(uid_t user, std::string ledger) : user(user), ledger(std::move(ledger)) {}

    // One from before the period tells only how the job stands.
    void add(const JobStep &step, bool is_in_period);

    CoreHours hours() const;
    std::vector<Opportunity> opportunities() const;

    // By its last run's advice, or else by `prospect`.
    std::optional<Saving> predicted() const;
    // The latest of each arm, and that of the latest run first.
    std::vector<ArmGain> measurements() const;

    // No map can save more. It is 0 unless a map is held back, and nothing is known of its worth.
    double hours_without_advice() const;
    double hours_of_transfer() const { return sum_.transfer; }

    uid_t user;
    std::string ledger;
    JobStep last = {}; // that was recorded, if any was
    int runs = 0;
    std::optional<Prospect> prospect = {};

private:
    struct Arm {
        std::uint32_t id = 0;
        double hours = 0;
        double measured_at = 0;
        std::optional<ArmGain> measurement = {};
    };

    Arm &arm(std::uint32_t id);
    std::optional<MeasuredGain> gain_of(bool (*change)(Treatment)) const;

    CoreHours sum_;
    double not_renumbered_ = 0; // hours, as far as they were recorded
    double badly_bound_as_launched_ = 0;
    std::vector<Arm> arms_;
};

} // namespace radixrank
