// A recorded run in short: what each rank computes and waits for, in turn, under any map.
//
// The first call of each stretch stands for all of that stretch's. These calls are events of the
// real run in their real order, so the schedule has no dependency that the run lacked.
#pragma once

#include "core/recording/workload.hpp"

namespace radixrank {

// The calls of one stretch, on all ends of its channel.
struct Transfer {
    static constexpr int message = -1;

    int collective = message; // or its index in Schedule::collectives
    int from = 0;             // these two are of a message
    int to = 0;
    double calls = 0;
    double amount = 0; // a message's bytes in all calls, or so many times its collective's traffic
    int starters = 0;  // it begins when that many ranks have started it
};

struct Step {
    enum class Action { start, wait, none };

    double computing = 0; // seconds before the action
    Action action = Action::none;
    int transfer = 0;
    // What the rank computes while the transfer's other calls are under way, which hides them.
    double overlap = 0;
};

struct Schedule {
    // It has about `most_steps` at most, if the channels are few enough for that.
    static Schedule of(const Recording &recording, std::size_t most_steps);

    std::size_t step_count() const;

    std::vector<std::vector<Step>> steps; // by rank; empty if the recording has no channels
    std::vector<Transfer> transfers;
    std::vector<TrafficPhase> collectives; // the traffic of one call each
};

} // namespace radixrank
