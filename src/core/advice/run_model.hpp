// Predicts the whole run under a map, and what a map saves: for `advise`, auto, LEARN and `jobs`
// alike. docs/model.md states the model.
#pragma once

#include "core/advice/model.hpp"
#include "core/advice/simulation.hpp"

#include <map>

namespace radixrank {

// Shares of a run's time in the launcher's order. The three are equal if the costs were measured.
struct Saving {
    double expected = 0;
    double low = 0;
    double high = 0;
};

// Where a run's time goes, on average over the ranks.
struct TimeShares {
    double seconds = 0;
    bool is_measured = false; // else they are predicted, for another machine than the recording's
    double computing = 0;
    double waiting = 0;
    double transfer = 0;
    double unexplained = 0; // the part of the waiting that the model does not predict
    double of_latency = 0;  // the share of the transfer that quicker links would leave
};

// It keeps references to its arguments.
class RunModel {
public:
    RunModel(const Recording &recording, const Workload &workload, const Placement &launch,
             const LevelCosts &costs);
    RunModel(const RunModel &) = delete;
    RunModel &operator=(const RunModel &) = delete;
    ~RunModel() = default;

    const Resources &resources() const { return resources_; }

    // It stands in for the simulation if the recording has no channels.
    const Model &phases() const { return phases_; }

    bool simulates() const { return !schedule_.steps.empty(); }

    // Of one prediction, in steps.
    double work() const;

    // These are for choosing among maps. If the costs are only assumed, they are for the slowest
    // network that the recorded run leaves room for.
    double seconds(const Map &map) const;
    double seconds_by_default() const { return by_default_; }
    double seconds_without_transfer() const { return without_transfer_; }

    // The launcher's, unless the recording was made on this machine under another.
    const Map &recorded_map() const;

    // Nothing for a matrix, which says nothing of the run.
    std::optional<Saving> saving(const Map &map) const;
    std::optional<TimeShares> time_shares() const;

private:
    double modelled_seconds(const Map &map, Slowdown slowdown) const;
    double factor_that_explains_run(Slowdown (*slowed_by)(double factor)) const;
    double saving_at(const Map &map, Slowdown slowdown) const;

    const Recording &recording_;
    Resources resources_;
    Model phases_;
    const Placement &launch_;
    bool are_costs_measured_;
    const RecordedJob *job_; // null if the recording has no times
    bool is_recorded_machine_;
    Schedule schedule_;
    mutable std::map<std::uint64_t, Prediction>
        by_phases_; // without channels, by the map's fingerprint
    double without_transfer_ = 0;
    double most_slowdown_ = 1;
    double by_default_ = 0;
};

} // namespace radixrank
