// What one thread keeps of when it communicated, for find_phases. docs/recording.md has the method.
//
// An activity is one collective on one communicator, or the messages of one tag there. An epoch is
// the time between two collectives that hold up all ranks, so all count the epochs alike. A step
// ends when the thread waits. No clock is read: the result depends on neither placement nor load.
#pragma once

#include <array>

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace radixrank {

// The same on all ranks.
using ActivityKey = std::uint64_t;

// Tags that differ by a multiple of this count as one.
constexpr int tag_classes = 61;

ActivityKey activity_of_tag(std::uint64_t communicator, int tag);
ActivityKey activity_of_call(std::uint64_t communicator, std::string_view name);

// What a timeline has no room for. It has no place in time.
constexpr ActivityKey other_activity = 0;

enum ActivityRole : unsigned { as_sender = 1, as_receiver = 2, as_member = 4 };

// An activity on one thread in one epoch.
struct Appearance {
    ActivityKey activity;
    std::uint64_t epoch;
    std::uint64_t step; // of its first call
    double work;        // bytes, and an allowance for each call
    double total_work;  // over all epochs
    unsigned roles;
};

class Timeline {
public:
    class Activity {
    public:
        ActivityKey key() const { return key_; }

    private:
        friend Timeline;

        struct Visit {
            std::uint64_t epoch = UINT64_MAX;
            std::uint64_t step = 0;
            std::uint64_t calls = 0;
        };
        struct Sample {
            std::uint64_t draw = UINT64_MAX;
            Visit visit;
        };

        void end_visit();

        ActivityKey key_ = other_activity;
        unsigned roles_ = 0;
        std::uint64_t bytes_ = 0;
        std::uint64_t earlier_calls_ = 0;
        Visit visit_;
        std::array<Sample, 4> samples_;
    };

    // The result lives as long as the timeline.
    Activity &activity(ActivityKey key);

    // The same if it needs no new one, else null.
    Activity *known_activity(ActivityKey key);

    void note(Activity &activity, ActivityRole role, std::uint64_t bytes, std::uint64_t epoch) {
        if (activity.visit_.epoch != epoch) {
            activity.end_visit();
            activity.visit_ = {.epoch = epoch, .step = step_};
        }
        activity.visit_.calls++;
        activity.bytes_ += bytes;
        activity.roles_ |= role;
    }

    void end_step() { step_++; }

    // A few epochs of each of the heaviest activities, by epoch and then by step.
    std::vector<Appearance> appearances() const;

private:
    std::unordered_map<ActivityKey, Activity> activities_;
    std::uint64_t step_ = 0;
};

} // namespace radixrank
