// Where a job stands, and what its next run gets: what is on offer, what is allowed, and the
// experiment among those. It reads no file. docs/learning.md has the rules.
#pragma once

#include "core/learn/experiment.hpp"
#include "core/learn/learnt_advice.hpp"
#include "core/learn/run.hpp"

namespace radixrank {

enum class JobState { learning, placed, no_gain, slower, changing, tied, failed, watching };

// As in `radixrank jobs`.
const Words &job_state_names();
inline const std::string &name_of(JobState state) {
    return job_state_names()[static_cast<int>(state)];
}

// Why a change that might gain is not made.
struct Hold {
    // A sentence on how to have the change all the same; empty if there is no way.
    std::string cure() const;

    JobState state;
    std::string reason; // "rank 1 called MPI_Comm_split_type"
};

struct JobFacts {
    // The first tie, which keeps MOVE=safe from renumbering; empty if there is none.
    std::string tie() const;
    // Whether that map would be used, if it were known.
    bool wants_map() const;
    bool wants_map_within_nodes() const;
    // Null for a treatment that has none, or if the advice is not known.
    const AdvisedMap *map_of(Treatment treatment) const;

    Runs runs = {};    // the entry's
    Runs related = {}; // those, and others whose ties and failures bear on the next
    Runs strays = {};  // those of the entry whose traffic is that of no entry
    Allocation allocation = {};
    MoveLimit limit = {};
    Words ties = {};         // that the next run starts with
    int starting_before = 0; // runs like it that are choosing just now
    std::optional<LearntAdvice> advice = {};
    std::optional<LearntAdvice> advice_within_nodes = {};
};

// What the runs of one arm of the experiment have shown.
struct ArmGain {
    std::uint32_t arm = 0; // as arm_of gives it
    Treatment treatment = Treatment::map;
    MeasuredGain gain = {};
};

struct Outlook {
    static Outlook of(const JobFacts &facts);

    const std::optional<Hold> &first_hold() const {
        return hold_on_ranks ? hold_on_ranks : hold_on_cores;
    }

    // The experiment has shown a gain or a loss, or a change has made the job fail.
    bool has_proof = false;
    JobState state = JobState::learning;
    Treatment best = Treatment::launcher; // so far
    Treatment next = Treatment::launcher;
    std::optional<Hold> hold_on_ranks = {}; // these two only if there may be a change to hold back
    std::optional<Hold> hold_on_cores = {};
    std::string tie = {}; // as in JobFacts

    // The treatment that the gains are of: the best, or else the one that was tried most.
    Treatment subject = Treatment::map;
    std::string label = {}; // of the advice
    std::optional<Saving> predicted_gain = {};
    std::optional<MeasuredGain> measured_gain = {};
    std::vector<ArmGain> measurements = {}; // that one first, and any others
    double core_hours_saved = 0;            // by all treatments whose gain or loss is proven
};

} // namespace radixrank
