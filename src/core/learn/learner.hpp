// RADIXRANK_LEARN in one run, on rank 0: it places the run by its program's history, and adds the
// run to that.
#pragma once

#include "core/learn/known_program.hpp"
#include "core/learn/noted_step.hpp"

namespace radixrank {

struct StartingRun {
    JobIdentity identity;
    MoveLimit limit = {};
    Words ties = {}; // that the ranks start with
    AdviceQuestion for_ranks;
    int nodes = 1;           // real ones, whatever hierarchy is stated
    bool can_spread = false; // as in Allocation
    // Of the processes that may trade cores, once they are spread. Nothing if none may.
    std::optional<AdviceQuestion> within_nodes = {};
    // The map that the launcher has applied, if it has. The run is then only recorded.
    std::optional<AdvisedMap> stated = {};
};

struct LearntPlacement {
    Treatment treatment = Treatment::launcher;
    std::optional<AdvisedMap> advised = {}; // the answer to one of the run's two questions
};

// Trouble with the folder is never thrown. The job gets one warning, and goes on.
class Learner {
public:
    // `folder` is the user's own part. It must be a full path, since the program may change its
    // working folder.
    Learner(std::string folder, StartingRun starting);

    // Notes the run's start. A run that cannot be noted stays as launched, since its failure would
    // go unnoticed.
    LearntPlacement choose();

    const StartingRun &starting() const { return starting_; }
    const std::string &history_path() const { return history_.path(); }
    std::string run_path() const { return history_.run_path(run_.name); }
    const std::string &step_path() const { return noted_.path(); }

    // For a run that does not go on as it was noted. Any thread may call it.
    void withdraw() const;

    // These hold after choose().
    bool can_record() const { return can_record_; }
    std::string choice_text() const;

    // One line for a run that LEARN has changed, or has changed back; else empty.
    std::string announcement(int ranks_renumbered, int ranks_pinned) const;

    // With what the run has recorded so far, or in all. It may use up the recording's flows. The
    // advice on a partial one waits for the next run's start, as the program has the core now.
    void learn_from(Recording &recording, const RecordedJob &recorded);

    // Of rank 0, with status 0.
    void note_exit(bool has_finalized);

private:
    using Job = KnownProgram::Job;

    template <class Step>
    bool attempt(Step step);
    void write(const std::function<void()> &step) const;
    void warn(const std::string &cause);

    Outlook choose_in(KnownProgram &program, Job &job, const std::vector<int> &related);
    void note_stated(Job *job);
    void borrow_from(KnownProgram &program, Job &job, const std::vector<int> &related);
    void update_advice(Job &job, JobFacts &facts, Recording *recording);
    void note_way_back(const Job &job, const JobFacts &facts, const Outlook &outlook);
    void note_map(const Job &job, const JobFacts &facts) const;

    void begin_step(const Outlook &outlook);
    void update_step(Job *job);
    void store_step();

    std::optional<Job> job_of_run(KnownProgram &program, const Signature &signature);
    Job found_job(const KnownProgram &program, const Signature &signature);
    Entry::Description description_by_run(const Signature &signature) const;
    // Whether the entry has then got this recording.
    bool improve(Job &job, Recording &recording, const RecordedJob &recorded);

    std::string folder_;
    StartingRun starting_;
    History history_;
    Ledger ledger_;
    PastRun run_;
    NotedStep noted_;
    std::string predicted_; // the entry's name, or empty
    std::string founded_;   // likewise, if this run has made one for a partial recording
    LearntPlacement placement_;
    JobState state_ = JobState::learning;
    std::string way_back_; // the announcement of a run that is held back
    bool can_record_ = false;
    bool has_warned_ = false;
};

} // namespace radixrank
