#include "core/advice/run_model.hpp"

#include <numeric>

namespace radixrank {
namespace {

constexpr std::size_t most_simulated_steps = 1 << 17;

// How many times as quick or as slow as the usual costs a network is taken to be, if the run does
// not tell.
constexpr double doubt_in_costs = 2;

Slowdown all_slower(double factor) { return {.bytes = factor, .messages = factor}; }
Slowdown bytes_slower(double factor) { return {.bytes = factor, .messages = 1}; }
Slowdown messages_slower(double factor) { return {.bytes = 1, .messages = factor}; }

const RecordedJob *timed_job_of(const Recording &recording) {
    return recording.job && recording.job->seconds > 0 ? &*recording.job : nullptr;
}

// The mean and the most. A recording of version 1 knows only the mean.
std::pair<double, double> computing_seconds(const Recording &recording) {
    const auto &by_rank = recording.usage.computing_seconds;
    if (!by_rank.empty())
        return {std::accumulate(by_rank.begin(), by_rank.end(), 0.0) / count_of(by_rank),
                *std::max_element(by_rank.begin(), by_rank.end())};
    const double mean =
        recording.job ? recording.job->seconds * (1 - recording.job->mpi_share()) : 0;
    return {mean, mean};
}

} // namespace

RunModel::RunModel(const Recording &recording, const Workload &workload, const Placement &launch,
                   const LevelCosts &costs)
    : recording_(recording), resources_(launch.layout, costs), phases_(workload, resources_),
      launch_(launch), are_costs_measured_(costs.is_measured), job_(timed_job_of(recording)),
      is_recorded_machine_(job_ &&
                           job_->launch.layout.node_starts() == launch.layout.node_starts()),
      schedule_(Schedule::of(recording, most_simulated_steps)),
      without_transfer_(simulates() ? modelled_seconds(launch.map, all_slower(0))
                                    : computing_seconds(recording).second) {
    if (is_recorded_machine_ && !are_costs_measured_)
        most_slowdown_ = factor_that_explains_run(all_slower);
    by_default_ = seconds(launch.map);
}

double RunModel::work() const {
    auto steps = static_cast<double>(schedule_.step_count());
    for (const TrafficPhase &call : schedule_.collectives) {
        steps += 2.0 * count_of(call.pairs.flows);
        for (const GroupTraffic &group : call.groups)
            steps += 8.0 * count_of(group.members);
    }
    return steps;
}

const Map &RunModel::recorded_map() const {
    if (!is_recorded_machine_)
        return launch_.map;
    const std::optional<Map> &placed = job_->placed;
    return placed ? *placed : launch_.map;
}

// Without channels, all transfer is taken to hold up the busiest rank.
double RunModel::modelled_seconds(const Map &map, Slowdown slowdown) const {
    if (simulates())
        return simulated_seconds(schedule_, resources_, map.slots_by_rank(), slowdown);
    const auto [known, is_new] = by_phases_.try_emplace(map.fingerprint());
    if (is_new)
        known->second = phases_.predict(map);
    double seconds = without_transfer_;
    for (const PhasePrediction &phase : known->second.phases)
        seconds += slowdown.messages * phase.message_seconds +
                   slowdown.bytes * (phase.seconds - phase.message_seconds);
    return seconds;
}

double RunModel::seconds(const Map &map) const {
    return modelled_seconds(map, all_slower(most_slowdown_));
}

// Transfer that holds up the run holds up every rank, so it is at most the least time in MPI.
// The time for transfer is nearly linear in the factor, so a few secants come near.
double RunModel::factor_that_explains_run(Slowdown (*slowed_by)(double factor)) const {
    const RecordedJob &job = *job_;
    const double wanted = std::min(job.seconds, without_transfer_ + job.least_mpi_seconds);
    const double at_zero = modelled_seconds(recorded_map(), slowed_by(0));
    double factor = 1;
    for (int step = 0; step < 4; step++) {
        const double added = modelled_seconds(recorded_map(), slowed_by(factor)) - at_zero;
        if (added <= 0)
            break;
        factor = std::clamp(factor * (wanted - at_zero) / added, 1 / 16.0, 1e6);
    }
    return factor;
}

double RunModel::saving_at(const Map &map, Slowdown slowdown) const {
    const RecordedJob &job = *job_;
    const double by_default = modelled_seconds(launch_.map, slowdown);
    const double saved = by_default - modelled_seconds(map, slowdown);
    if (!is_recorded_machine_) {
        const double share = by_default > 0 ? saved / by_default : 0;
        return are_costs_measured_ ? share : std::min(share, job.least_mpi_seconds / job.seconds);
    }
    const double already_saved =
        recorded_map() == launch_.map ? 0 : by_default - modelled_seconds(recorded_map(), slowdown);
    const double most_saved = std::max(job.least_mpi_seconds + already_saved, 0.0);
    const double seconds = job.seconds - job.least_mpi_seconds + most_saved;
    return seconds > 0 ? std::min(saved, most_saved) / seconds : 0;
}

std::optional<Saving> RunModel::saving(const Map &map) const {
    if (!job_)
        return std::nullopt;
    if (map == launch_.map)
        return Saving{};
    const double factor = std::min(most_slowdown_, 1.0);
    const double expected = saving_at(map, all_slower(factor));
    std::vector<double> savings = {expected};
    if (!are_costs_measured_) {
        savings.push_back(saving_at(map, all_slower(factor / doubt_in_costs)));
        savings.push_back(
            saving_at(map, all_slower(is_recorded_machine_ ? most_slowdown_ : doubt_in_costs)));
    }
    // A run that was slower than the costs say does not tell whether its bytes or its messages
    // were.
    if (most_slowdown_ > 1)
        for (const auto slowed_by : {bytes_slower, messages_slower})
            savings.push_back(saving_at(map, slowed_by(factor_that_explains_run(slowed_by))));
    const auto [low, high] = std::minmax_element(savings.begin(), savings.end());
    return Saving{.expected = expected, .low = *low, .high = *high};
}

std::optional<TimeShares> RunModel::time_shares() const {
    if (!job_)
        return std::nullopt;
    const RecordedJob &job = *job_;
    const double modelled = seconds(recorded_map()) - without_transfer_;
    const double of_latency =
        modelled_seconds(recorded_map(), {.bytes = 0, .messages = most_slowdown_}) -
        without_transfer_;
    const double run = is_recorded_machine_ ? job.seconds : by_default_;
    if (run <= 0)
        return std::nullopt;
    const double computing = std::min(computing_seconds(recording_).first / run, 1.0);
    const double transfer = std::clamp(
        (is_recorded_machine_ ? std::min(modelled, job.least_mpi_seconds) : modelled) / run, 0.0,
        1 - computing);
    return TimeShares{.seconds = run,
                      .is_measured = is_recorded_machine_,
                      .computing = computing,
                      .waiting = 1 - computing - transfer,
                      .transfer = transfer,
                      .unexplained = std::max(1 - transfer - without_transfer_ / run, 0.0),
                      .of_latency = modelled > 0 ? of_latency / modelled : 0};
}

} // namespace radixrank
