// RADIXRANK_LEARN in one job, on rank 0: it places the job by its entry, and adds this run to that.
#pragma once

#include "core/advice/advice.hpp"
#include "core/learn/entry.hpp"

namespace radixrank {

// Trouble with the folder is never thrown. The job gets one warning, and goes on.
class Learner {
public:
    // `folder` must be a full path, since the program may change its working folder.
    // `ties` are those that the ranks start with.
    Learner(std::string folder, JobIdentity identity, Placement launch, AdviceOptions options,
            Move move, Words ties);

    // Notes the run's start. Nothing for the launcher's order, which a run that cannot be noted
    // keeps: its failure would go unnoticed.
    std::optional<Map> choose();

    // These hold after choose().
    bool can_record() const { return can_record_; }
    const std::string &entry_path() const { return entry_.path(); }
    std::string run_path() const { return entry_.run_path(run_name_); }
    std::string choice_text() const;

    // One line for a run whose order LEARN has changed, or has changed back; else empty.
    std::string announcement(int ranks_moved) const;

    // With what the run has recorded so far, or in all. It may use up the recording's flows. The
    // advice on a partial one waits for the next run's start, as the program has the core now.
    void learn_from(Recording &recording, const RecordedJob &job);

    // Of rank 0, with status 0.
    void note_exit(bool has_finalized);

private:
    template <class Step>
    bool attempt(Step step);
    template <class Write>
    void making_room(Write write);
    void warn(const std::string &cause);
    void warn_of_damage();
    LearntMap advise_on(Recording &recording, const RecordedJob &job,
                        const std::optional<LearntMap> &earlier) const;
    std::optional<LearntMap> latest_advice(const std::vector<PastRun> &runs);

    std::string folder_;
    JobIdentity identity_;
    MappingTarget target_;
    AdviceOptions options_;
    Words ties_at_start_;
    Entry entry_;
    std::string run_name_;
    PastRun run_;
    Verdict verdict_;
    std::string label_;
    bool goes_back_ = false;
    bool can_record_ = false;
    bool has_warned_ = false;
};

// Equal for allocations that one map serves: those that differ only in their hosts and switches.
std::string shape_of(const Placement &launch, const AdviceOptions &options);

} // namespace radixrank
