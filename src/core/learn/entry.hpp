// One job's subfolder of RADIXRANK_LEARN. Every file in it is replaced whole, and each run has its
// own, so many jobs can use it at once. docs/learning.md describes the files.
#pragma once

#include "core/learn/verdict.hpp"

namespace radixrank {

class Entry {
public:
    // Where it is or would be. A user has one for each program, arguments and number of ranks.
    static Entry of_job(const std::string &folder, const JobIdentity &identity, int ranks);

    // Those with a job's description, whoever owns them.
    static std::vector<Entry> all_in(const std::string &folder);

    explicit Entry(std::string path) : path_(std::move(path)) {}

    const std::string &path() const { return path_; }
    bool is_own() const;

    // Makes it if need be, for its owner's eyes only. Throws unless it can be written to.
    void prepare(const JobIdentity &identity, int ranks) const;

    struct Description {
        JobIdentity identity;
        int ranks = 0;
    };
    // Throws if it cannot be read.
    Description description() const;

    // These two leave out a file that is damaged, and note it in `damaged_files`.
    std::optional<LearntMap> learnt_map(const std::string &shape, int ranks);
    std::vector<PastRun> runs(); // the oldest first

    void store(const LearntMap &learnt, const Placement &launch) const;

    // A later call with the same `name` replaces it.
    void store(const PastRun &run, const std::string &name) const;

    // Removes damaged files, old runs and maps, and what killed jobs have left.
    void tidy();

    std::vector<std::string> damaged_files;

private:
    template <class Read>
    void read_file(const std::string &name, const char *format, Read read);
    std::vector<std::pair<std::string, PastRun>> runs_by_file();

    std::string path_;
};

// Removes this user's entries that ran longest ago, but not `kept`, until the rest are within
// bounds.
void limit_entries(const std::string &folder, const Entry &kept, int most_entries = 200,
                   double most_bytes = 2e9);

} // namespace radixrank
