// What a map would save a job that has only been watched. No allocation has worked that out, so the
// reports do, within a limit of time, and keep the results for the next report.
#pragma once

#include "core/learn/learnt_advice.hpp"

#include <array>
#include <map>

#include <sys/types.h>

namespace radixrank {

// Plain, so that it can be sent as bytes.
struct Prospect {
    static Prospect of(const Advice &advice);

    // For KnownProgram::outlook_for, which needs no map.
    LearntAdvice as_advice() const;

    Saving saving = {};
    bool is_needed = false; // as in LearntAdvice
    // Of the time that all ranks spend in MPI. In the rest they wait for each other by turns.
    double share_of_transfer = 1;
    std::array<char, 96> label = {};
};

class Prospects {
public:
    // `costs` is a file of them, or empty. `cache` is a file too, which need not exist.
    Prospects(std::string costs, std::string cache, double seconds);

    // So that one user's recordings cannot take all the time.
    void halve_time_of_each_user() { seconds_of_a_user_ = seconds_left_ / 2; }

    // Nothing if the recording cannot be read, or time has run out. It may be another user's, so
    // it is read by a child process with limits.
    std::optional<Prospect> of(const std::string &recording, uid_t user);

    bool has_run_out_of_time() const { return has_run_out_; }

    // If that would spare the next report a second.
    void save() const;

private:
    struct Known {
        std::optional<Prospect> prospect;
        double given_up_after = 0; // seconds
        bool is_used = false;
    };

    std::string costs_;
    std::string cache_;
    double seconds_left_;
    double seconds_of_a_user_;
    std::map<uid_t, double> seconds_spent_;
    std::map<std::string, Known> known_; // by a checksum of the files' paths and times
    bool has_run_out_ = false;
};

} // namespace radixrank
