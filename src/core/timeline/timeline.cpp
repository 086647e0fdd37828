#include "core/timeline/timeline.hpp"

#include "core/base/random.hpp"

#include <algorithm>
#include <tuple>

namespace radixrank {
namespace {

constexpr std::size_t most_activities = 1024;
constexpr std::size_t most_reported_activities = 64;
constexpr double work_of_a_call = 1024;

} // namespace

ActivityKey activity_of_tag(std::uint64_t communicator, int tag) {
    return scrambled(communicator + 1 + static_cast<unsigned>(tag) % tag_classes);
}

ActivityKey activity_of_call(std::uint64_t communicator, std::string_view name) {
    std::uint64_t letters = 0;
    for (const char letter : name)
        letters = 131 * letters + static_cast<unsigned char>(letter);
    return scrambled(communicator + scrambled(letters));
}

// Each sample keeps the epoch with the lowest draw. A draw depends only on the epoch and the calls
// in it, so activities that share their busy epochs keep the same ones, and do so on all ranks.
void Timeline::Activity::end_visit() {
    if (visit_.calls == 0)
        return;
    earlier_calls_ += visit_.calls;

    Random random(visit_.epoch);
#pragma GCC unroll 4
    for (Sample &sample : samples_)
        if (const std::uint64_t draw = random.bits() / visit_.calls; draw <= sample.draw)
            sample = {.draw = draw, .visit = visit_};
}

Timeline::Activity *Timeline::known_activity(ActivityKey key) {
    auto known = activities_.find(key);
    if (known == activities_.end() && activities_.size() >= most_activities)
        known = activities_.find(other_activity);
    return known == activities_.end() ? nullptr : &known->second;
}

Timeline::Activity &Timeline::activity(ActivityKey key) {
    if (Activity *known = known_activity(key))
        return *known;
    key = activities_.size() < most_activities ? key : other_activity;
    Activity &activity = activities_[key];
    activity.key_ = key;
    return activity;
}

std::vector<Appearance> Timeline::appearances() const {
    std::vector<std::pair<double, Activity>> heaviest;
    for (auto [key, activity] : activities_) {
        activity.end_visit();
        const auto calls = static_cast<double>(activity.earlier_calls_);
        if (key != other_activity && calls > 0)
            heaviest.emplace_back(static_cast<double>(activity.bytes_) + work_of_a_call * calls,
                                  activity);
    }
    std::sort(heaviest.begin(), heaviest.end(), [](const auto &a, const auto &b) {
        return std::pair(a.first, a.second.key_) > std::pair(b.first, b.second.key_);
    });
    heaviest.resize(std::min(heaviest.size(), most_reported_activities));

    std::vector<Appearance> list;
    for (const auto &[work, activity] : heaviest)
        for (const auto &[draw, visit] : activity.samples_)
            list.push_back({.activity = activity.key_,
                            .epoch = visit.epoch,
                            .step = visit.step,
                            .work = work * static_cast<double>(visit.calls) /
                                    static_cast<double>(activity.earlier_calls_),
                            .total_work = work,
                            .roles = activity.roles_});
    const auto place = [](const Appearance &a) { return std::tuple(a.epoch, a.step, a.activity); };
    std::sort(list.begin(), list.end(), [&](auto &a, auto &b) { return place(a) < place(b); });
    list.erase(std::unique(list.begin(), list.end(),
                           [&](auto &a, auto &b) { return place(a) == place(b); }),
               list.end());
    return list;
}

} // namespace radixrank
