#include "tool/usage/watched_job.hpp"

#include "core/base/folder.hpp"

namespace radixrank {
namespace {

constexpr int most_arms = 200;

bool only_pins(Treatment treatment) { return treatment == Treatment::pinned; }

} // namespace

CoreHours &CoreHours::operator+=(const CoreHours &other) {
    for (double CoreHours::*part :
         {&CoreHours::used, &CoreHours::computing, &CoreHours::waiting, &CoreHours::transfer,
          &CoreHours::bad_binding, &CoreHours::not_measured, &CoreHours::badly_bound,
          &CoreHours::saved})
        this->*part += other.*part;
    return *this;
}

// Outside MPI, a rank that does not compute is waiting for a core.
CoreHours core_hours_of(const JobStep &step, double share_of_transfer) {
    const double scale = step.cores / 3600.0;
    const double recorded = step.recorded_seconds;
    const double used = std::max(step.seconds, recorded);
    const bool has_fault = step.faults != FaultyRanks();
    const double in_mpi = std::min(step.mpi_seconds, recorded);
    const double computing = std::min(step.computing_seconds, recorded - in_mpi);
    const double transfer = share_of_transfer * std::min(step.least_mpi_seconds, in_mpi);
    const double without_a_core = has_fault ? recorded - in_mpi - computing : 0;
    return {.used = scale * used,
            .computing = scale * computing,
            .waiting = scale * std::max(recorded - computing - transfer - without_a_core, 0.0),
            .transfer = scale * transfer,
            .bad_binding = scale * without_a_core,
            .not_measured = scale * (used - recorded),
            .badly_bound = has_fault ? scale * used : 0};
}

WatchedJob::Arm &WatchedJob::arm(std::uint32_t id) {
    const auto found =
        std::find_if(arms_.begin(), arms_.end(), [&](const Arm &own) { return own.id == id; });
    if (found != arms_.end())
        return *found;
    // Only a file that no job has written has more.
    return count_of(arms_) < most_arms ? arms_.emplace_back(Arm{.id = id}) : arms_.back();
}

void WatchedJob::add(const JobStep &step, bool is_in_period) {
    const bool is_recorded = step.recorded_seconds > 0;
    if (std::pair(is_recorded, std::string_view(step.name)) >
        std::pair(last.recorded_seconds > 0, std::string_view(last.name)))
        last = step;
    for (const ArmGain &measurement : step.measurements) {
        const double time = time_in_unique_name(step.name) + step.seconds;
        if (Arm &own = arm(measurement.arm); time >= own.measured_at) {
            own.measured_at = time;
            own.measurement = measurement;
        }
    }
    if (!is_in_period)
        return;
    runs++;
    const CoreHours hours = core_hours_of(step);
    sum_ += hours;
    const double recorded = hours.used - hours.not_measured;
    if (step.got != Treatment::launcher && is_recorded)
        arm(step.arm).hours += recorded;
    if (!renumbers(step.got))
        not_renumbered_ += recorded;
    if (!pins(step.got) && hours.badly_bound > 0)
        badly_bound_as_launched_ += recorded;
}

std::vector<ArmGain> WatchedJob::measurements() const {
    std::vector<ArmGain> all = last.measurements;
    std::vector<Arm> newest_first = arms_;
    std::sort(newest_first.begin(), newest_first.end(),
              [](const Arm &a, const Arm &b) { return a.measured_at > b.measured_at; });
    for (const Arm &own : newest_first)
        if (own.measurement && std::none_of(all.begin(), all.end(), [&](const ArmGain &other) {
                return other.arm == own.id;
            }))
            all.push_back(*own.measurement);
    return all;
}

// Only if it is proven, either way.
std::optional<MeasuredGain> WatchedJob::gain_of(bool (*change)(Treatment)) const {
    for (const ArmGain &own : measurements())
        if (change(own.treatment) && (own.gain.is_gain() || own.gain.is_loss()))
            return own.gain;
    return std::nullopt;
}

CoreHours WatchedJob::hours() const {
    CoreHours hours = sum_;
    const double by_turns = hours.transfer * (1 - prospect.value_or(Prospect()).share_of_transfer);
    hours.transfer -= by_turns;
    hours.waiting += by_turns;
    // Far memory and lost caches pass for computing. Only runs with pinning show what they cost.
    const double rest = hours.computing + hours.waiting + hours.transfer;
    const double shown =
        gain_of(only_pins).value_or(MeasuredGain()).share * badly_bound_as_launched_;
    if (const double more = std::min(shown - hours.bad_binding, rest); more > 0) {
        hours.bad_binding += more;
        for (double *part : {&hours.computing, &hours.waiting, &hours.transfer})
            *part *= 1 - more / rest;
    }
    for (const Arm &own : arms_)
        if (const auto &measured = own.measurement;
            measured && (measured->gain.is_gain() || measured->gain.is_loss()))
            hours.saved += own.hours * measured->gain.share / (1 - measured->gain.share);
    return hours;
}

std::optional<Saving> WatchedJob::predicted() const {
    if (!last.predicted.empty())
        return last.predicted.front();
    return prospect ? std::optional(prospect->saving) : std::nullopt;
}

double WatchedJob::hours_without_advice() const {
    return last.is_map_held && !predicted() && !gain_of(renumbers) ? sum_.transfer : 0;
}

std::vector<Opportunity> WatchedJob::opportunities() const {
    std::vector<Opportunity> all;
    const auto measured = gain_of(renumbers);
    const Saving saving = measured ? Saving{.expected = measured->share, .high = measured->high}
                                   : predicted().value_or(Saving());
    if (last.is_map_held && saving.high >= least_predicted_gain && not_renumbered_ > 0)
        all.push_back({.program = last.program,
                       .needs = last.tie.empty() ? Move::safe : Move::ranks,
                       .limited_by = last.limited_by,
                       .tie = last.tie,
                       .expected = std::max(saving.expected, 0.0) * not_renumbered_,
                       .high = saving.high * not_renumbered_});
    if (const CoreHours own = hours(); last.move == Move::none && last.can_spread &&
                                       own.bad_binding > least_predicted_gain * own.used)
        all.push_back({.program = last.program,
                       .needs = Move::cores,
                       .limited_by = last.limited_by,
                       .expected = own.bad_binding,
                       .high = own.bad_binding});
    return all;
}

} // namespace radixrank
