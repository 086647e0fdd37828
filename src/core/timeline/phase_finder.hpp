// Works out from all ranks' timelines which activities go on at the same time.
#pragma once

#include "core/timeline/timeline.hpp"

#include <map>

namespace radixrank {

constexpr int most_phases = 16;

struct PhaseAssignment {
    int phase_of(ActivityKey activity) const;

    std::vector<ActivityKey> activities; // ascending
    std::vector<int> phases;             // of those
    int other_phase = 0;                 // of all others, and the last
};

class PhaseFinder {
public:
    // The result of one thread's Timeline::appearances.
    void add(const std::vector<Appearance> &appearances);

    // The heaviest phase comes first. Activities that may overlap share one, since to part them
    // wrongly would promise each of them the whole network.
    PhaseAssignment assignment() const;

private:
    // How many threads of each role came to an activity from one other.
    struct Arrivals {
        int senders = 0;
        int receivers = 0;
        int members = 0;
    };
    // That other activity, and whether they waited for it to end.
    using Origin = std::pair<ActivityKey, bool>;

    // An activity in one epoch, on all ranks.
    struct Occurrence {
        double duration = 0; // its busiest thread's work
        std::map<Origin, Arrivals> arrivals;
    };
    using Epoch = std::map<ActivityKey, Occurrence>;
    using Starts = std::map<ActivityKey, double>;

    static double start_of(const Occurrence &occurrence, const Epoch &epoch, const Starts &starts);
    static Starts schedule(const Epoch &epoch);
    bool is_heavier(ActivityKey a, ActivityKey b) const;
    std::map<ActivityKey, ActivityKey> heavier_companions() const;

    std::map<std::uint64_t, Epoch> epochs_;
    std::map<ActivityKey, double> weights_;
    std::size_t entries_ = 0;
};

} // namespace radixrank
