// Parts one thread's time into that inside MPI's calls and that outside them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace radixrank {

inline std::int64_t nanoseconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * std::int64_t{1000000000} + time.tv_nsec;
}

enum class Timing {
    none,       // for a call that takes less time than the clock would
    coarse,     // it ticks only every few milliseconds, but is right on average and much cheaper
    affordable, // precise, unless such calls come so fast that this would cost much
    precise
};

class CallClock {
public:
    // Where ranks take turns on a core, only CPU time tells how long one computes. Reading it takes
    // a system call, which is little beside a turn.
    static inline bool counts_cpu_time = false;

    void restart() { *this = {}; }

    // Whether such a call needs enter and leave.
    static bool times(Timing timing) { return timing != Timing::none || counts_cpu_time; }

    [[gnu::noinline, gnu::flatten]] void enter(Timing timing) {
        if (counts_cpu_time)
            return enter_by_cpu_time();
        if (timing == Timing::affordable)
            timing = takes_precise_reading() ? Timing::precise : Timing::coarse;
        timing_ = timing;
        entered_at_ = now();
    }

    // Returns the call's nanoseconds.
    [[gnu::noinline, gnu::flatten]] std::int64_t leave() { return leave_into(inside_); }

    // The time between these two is neither inside nor outside.
    void pause() {
        enter(Timing::precise);
        is_paused_ = true;
    }
    void resume() {
        leave_into(paused_);
        is_paused_ = false;
    }

    double seconds_inside() const {
        return 1e-9 * static_cast<double>(inside_ + (is_paused_ ? 0 : in_this_call()));
    }

    // Up to the call in hand. Another thread may ask only if CPU time counts.
    double seconds_outside() const {
        return 1e-9 * static_cast<double>(counts_cpu_time
                                              ? cpu_outside_
                                              : nanoseconds(CLOCK_MONOTONIC) - started_at_ -
                                                    inside_ - paused_ - in_this_call());
    }

    // Whether seconds_outside may be some ticks out.
    bool is_coarse() const { return is_coarse_; }

private:
    // The lesser of the two clocks has neither others' turns nor the system calls.
    [[gnu::noinline]] void enter_by_cpu_time() {
        timing_ = Timing::precise;
        entered_at_ = now();
        // A thread that takes over another's counters has a CPU clock that is behind.
        const std::int64_t on_cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - cpu_at_leaving_;
        cpu_outside_ += std::max<std::int64_t>(std::min(entered_at_ - left_at_, on_cpu), 0);
    }

    // Two readings in 40 microseconds cost a thousandth of the time.
    bool takes_precise_reading() {
        constexpr std::int64_t free_calls = 100000;
        constexpr std::int64_t nanoseconds_for_another = 40000;
        const bool is_earned =
            (precise_calls_ - free_calls) * nanoseconds_for_another < entered_at_ - started_at_;
        precise_calls_ += is_earned ? 1 : 0;
        is_coarse_ = is_coarse_ || !is_earned;
        return is_earned;
    }

    std::int64_t now() const {
        return nanoseconds(timing_ == Timing::coarse ? CLOCK_MONOTONIC_COARSE : CLOCK_MONOTONIC);
    }

    std::int64_t in_this_call() const { return timing_ == Timing::none ? 0 : now() - entered_at_; }

    std::int64_t leave_into(std::int64_t &total) {
        if (counts_cpu_time)
            cpu_at_leaving_ = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
        const std::int64_t spent = in_this_call();
        total += spent;
        left_at_ = entered_at_ + spent;
        timing_ = Timing::none;
        return spent;
    }

    Timing timing_ = Timing::none; // of the call in hand
    bool is_paused_ = false;
    bool is_coarse_ = false;
    std::int64_t started_at_ = nanoseconds(CLOCK_MONOTONIC);
    std::int64_t entered_at_ = started_at_;
    std::int64_t left_at_ = started_at_;
    std::int64_t inside_ = 0;
    std::int64_t paused_ = 0;
    std::int64_t precise_calls_ = 0;
    std::int64_t cpu_at_leaving_ = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    std::int64_t cpu_outside_ = 0;
};

} // namespace radixrank
