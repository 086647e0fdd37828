// A program's history and its entries, read together: for a starting run, for `radixrank jobs`, and
// for making room.
#pragma once

#include "core/learn/entry.hpp"
#include "core/learn/history.hpp"
#include "core/learn/ledger.hpp"

#include <map>
#include <set>

namespace radixrank {

class KnownProgram {
public:
    struct Job {
        Entry entry;
        Entry::Description description;
    };

    // The runs of entries that have been removed are forgotten, and so is the one named `own_run`.
    explicit KnownProgram(History history, const std::string &own_run = "");

    // That of an entry, of either version. Throws if it is damaged.
    static KnownProgram with(Entry entry);

    KnownProgram(KnownProgram &&) = default;
    KnownProgram(const KnownProgram &) = delete; // `runs_` point into it
    KnownProgram &operator=(const KnownProgram &) = delete;
    ~KnownProgram() = default;

    const Runs &runs() const { return runs_; }
    History &history() { return history_; }

    // Null if it is gone or damaged.
    Job *job(const std::string &entry);
    // Whether runs still name this entry, which is gone.
    bool has_lost(const std::string &entry) const { return lost_.count(entry) != 0; }
    // The oldest with such traffic, or null.
    Job *job_with(const Signature &signature, int ranks);

    const PastRun *last_run_of(const Job &job) const; // or null

    // Whether a run's other traffic may be no more than that of the job's start.
    bool shows_only_start(const PastRun &run, const Job &job) const;

    Recognition recognise(const Signs &signs);

    // For a run like `next`, in that entry, with the advice that is stored. `related` is by place
    // in runs().
    JobFacts facts_of(Job &job, const PastRun &next, const std::vector<int> &related);

    // If the entry's last run came again, or that one. `worked_out` stands in for advice that is
    // not stored.
    Outlook outlook_for(Job &job, const std::optional<LearntAdvice> &worked_out = {});
    Outlook outlook_after(const PastRun &run, Job &job,
                          const std::optional<LearntAdvice> &worked_out = {});

    // For an entry of version 1, whose runs are in no ledger.
    std::vector<JobStep> steps_of(Job &job);

    Words damaged_files() const; // their paths

    // Removes damaged files and entries, and keeps the history small.
    void tidy();

private:
    std::string kind_of(const PastRun &run);

    History history_;
    std::vector<PastRun> all_runs_;
    Runs runs_;
    std::map<std::string, std::optional<Job>> jobs_;
    std::set<std::string> lost_;
    std::vector<Entry> damaged_;
};

// Moves the runs of an entry of version 1 into `history` and `ledger`, as runs of the command that
// `starting` has, and makes it an entry of that history. Any other entry is left as it is.
void migrate(Entry entry, const History &history, const Ledger &ledger, const PastRun &starting,
             const JobIdentity &identity);

} // namespace radixrank
