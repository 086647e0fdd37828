// The verdict on a run, in a few plain sentences: where its time goes, and what to do about it.
#pragma once

#include "core/advice/advice.hpp"

namespace radixrank {

// Of the run. A smaller loss is not worth a cause.
constexpr double notable_share = 0.1;

struct RunSummary {
    // The shares of the time, what holds the job back most, bad binding, and what a placement
    // saves.
    Words lines() const;

    std::string bottleneck() const; // of the transfer
    std::string name_of(const Candidate &candidate) const;
    std::string resource_of(const PhasePrediction &phase) const;
    int slowest_phase() const; // by default

    const Recording &recording;
    const Workload &workload;
    const Layout &layout;
    const Advice &advice;
};

// For RADIXRANK_SUMMARY, which is why it searches less than `advise`.
std::string summary_at_end(Recording recording, const RecordedJob &job, AdviceOptions options);

// "8%", "0.4%" or "2 to 34%".
std::string share_text(double share);
std::string saving_text(const Saving &saving);

// "60% computing, 10% waiting for other ranks, and 30% transfer"
std::string shares_text(const TimeShares &time);

} // namespace radixrank
