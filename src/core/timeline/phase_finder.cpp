#include "core/timeline/phase_finder.hpp"

#include "core/base/text.hpp"

#include <set>

namespace radixrank {
namespace {

// Of activities in epochs, with their origins. This bounds rank 0's memory.
constexpr std::size_t most_finder_entries = 1000000;

// Of the heaviest phase. Lighter ones go with all other activities.
constexpr double least_phase_share = 0.005;

// The earliest time by which half of the threads are ready.
double median_time(std::vector<std::pair<double, int>> threads_by_time) {
    std::sort(threads_by_time.begin(), threads_by_time.end());
    std::int64_t all = 0;
    for (const auto &[time, threads] : threads_by_time)
        all += threads;
    std::int64_t ready = 0;
    for (const auto &[time, threads] : threads_by_time) {
        ready += threads;
        if (all > 0 && 2 * ready >= all)
            return time;
    }
    return 0;
}

} // namespace

int PhaseAssignment::phase_of(ActivityKey activity) const {
    const auto found = std::lower_bound(activities.begin(), activities.end(), activity);
    return found != activities.end() && *found == activity ? phases[found - activities.begin()]
                                                           : other_phase;
}

void PhaseFinder::add(const std::vector<Appearance> &appearances) {
    const Appearance *heaviest_of_step = nullptr;
    for (const Appearance &next : appearances) {
        double &weight = weights_[next.activity];
        weight = std::max(weight, next.total_work);

        const bool same_epoch = heaviest_of_step && heaviest_of_step->epoch == next.epoch;
        const bool same_step = same_epoch && heaviest_of_step->step == next.step;
        const Origin origin = {same_epoch ? heaviest_of_step->activity : other_activity,
                               !same_step};
        if (!same_step || next.work > heaviest_of_step->work)
            heaviest_of_step = &next;
        if (entries_ >= most_finder_entries)
            continue;
        Occurrence &occurrence = epochs_[next.epoch][next.activity];
        occurrence.duration = std::max(occurrence.duration, next.work);
        entries_ += 1 - occurrence.arrivals.count(origin);
        Arrivals &arrivals = occurrence.arrivals[origin];
        arrivals.senders += (next.roles & as_sender) != 0 ? 1 : 0;
        arrivals.receivers += (next.roles & as_receiver) != 0 ? 1 : 0;
        arrivals.members += (next.roles & as_member) != 0 ? 1 : 0;
    }
}

// A collective waits for its last member. Messages flow once most senders and receivers are ready.
double PhaseFinder::start_of(const Occurrence &occurrence, const Epoch &epoch,
                             const Starts &starts) {
    std::vector<std::pair<double, int>> senders;
    std::vector<std::pair<double, int>> receivers;
    double last_member = 0;
    for (const auto &[origin, arrivals] : occurrence.arrivals) {
        const auto &[activity, waited] = origin;
        double ready = 0;
        if (const auto start = starts.find(activity); start != starts.end())
            ready = start->second + (waited ? epoch.at(activity).duration : 0);
        senders.emplace_back(ready, arrivals.senders);
        receivers.emplace_back(ready, arrivals.receivers);
        last_member = std::max(last_member, arrivals.members > 0 ? ready : 0);
    }
    return std::max({last_member, median_time(senders), median_time(receivers)});
}

// Each activity starts as early as it can. Where ranks disagree on the sequence, the origin that
// would close a circle is ignored.
PhaseFinder::Starts PhaseFinder::schedule(const Epoch &epoch) {
    Starts starts;
    std::set<ActivityKey> opened;
    std::vector<ActivityKey> stack;
    for (const auto &[activity, occurrence] : epoch)
        stack.push_back(activity);
    while (!stack.empty()) {
        const ActivityKey activity = stack.back();
        const Occurrence &occurrence = epoch.at(activity);
        if (opened.insert(activity).second) {
            for (const auto &[origin, arrivals] : occurrence.arrivals)
                if (epoch.count(origin.first) > 0 && opened.count(origin.first) == 0)
                    stack.push_back(origin.first);
            continue;
        }
        if (starts.count(activity) == 0)
            starts.emplace(activity, start_of(occurrence, epoch, starts));
        stack.pop_back();
    }
    return starts;
}

bool PhaseFinder::is_heavier(ActivityKey a, ActivityKey b) const {
    return std::pair(weights_.at(a), a) > std::pair(weights_.at(b), b);
}

// For each activity, the heaviest other with which it shares half of the shorter one's time in any
// epoch. A light activity thus never ties two heavy ones together.
std::map<ActivityKey, ActivityKey> PhaseFinder::heavier_companions() const {
    struct Span {
        ActivityKey activity;
        double start;
        double duration;
    };
    const auto overlap = [](const Span &a, const Span &b) {
        const double shared =
            std::min(a.start + a.duration, b.start + b.duration) - std::max(a.start, b.start);
        return 2 * shared >= std::min(a.duration, b.duration);
    };
    std::map<ActivityKey, ActivityKey> companions;
    for (const auto &[number, epoch] : epochs_) {
        std::vector<Span> spans;
        for (const auto &[activity, start] : schedule(epoch))
            spans.push_back(
                {.activity = activity, .start = start, .duration = epoch.at(activity).duration});
        std::sort(spans.begin(), spans.end(),
                  [&](const Span &a, const Span &b) { return is_heavier(a.activity, b.activity); });
        std::vector<Span> leaders;
        for (const Span &span : spans) {
            const auto leader =
                std::find_if(leaders.begin(), leaders.end(),
                             [&](const Span &other) { return overlap(span, other); });
            if (leader != leaders.end()) {
                ActivityKey &companion =
                    companions.emplace(span.activity, leader->activity).first->second;
                companion = is_heavier(leader->activity, companion) ? leader->activity : companion;
            } else if (count_of(leaders) < 4 * most_phases) {
                leaders.push_back(span);
            }
        }
    }
    return companions;
}

PhaseAssignment PhaseFinder::assignment() const {
    // Activities that were left out might seem to be alone.
    if (entries_ >= most_finder_entries)
        return {};
    const auto companions = heavier_companions();
    std::vector<ActivityKey> by_weight;
    for (const auto &[activity, weight] : weights_)
        by_weight.push_back(activity);
    std::sort(by_weight.begin(), by_weight.end(),
              [&](ActivityKey a, ActivityKey b) { return is_heavier(a, b); });

    PhaseAssignment result;
    std::map<ActivityKey, int> phases;
    for (const ActivityKey activity : by_weight) {
        if (const auto companion = companions.find(activity); companion != companions.end()) {
            if (const auto known = phases.find(companion->second); known != phases.end())
                phases.emplace(activity, known->second);
        } else if (result.other_phase + 1 < most_phases &&
                   weights_.at(activity) >= least_phase_share * weights_.at(by_weight.front())) {
            phases.emplace(activity, result.other_phase++);
        }
    }
    for (const auto &[activity, phase] : phases) {
        result.activities.push_back(activity);
        result.phases.push_back(phase);
    }
    return result;
}

} // namespace radixrank
