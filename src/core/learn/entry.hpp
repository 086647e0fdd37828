// One job's subfolder of RADIXRANK_LEARN. Every file in it is replaced whole, and each run has its
// own, so many jobs can use it at once. docs/learning.md describes the files.
#pragma once

#include "core/learn/verdict.hpp"

namespace radixrank {

// What any rank may add to its run at any time, since rank 0 may never hear of it.
enum class Note { tie, error };

// Of a run's file, by name or by path. A note's text stands between these two.
std::string note_beside(const std::string &run, Note kind);
constexpr std::string_view note_start = R"({"format": "radixrank-note", "version": 1, "text": ")";
constexpr std::string_view note_end = "\"}\n";

// What reads a file throws if that is from a later release, is not ours, or cannot be read just
// now. What writes or removes one leaves such a file as it is.
class Entry {
public:
    // Where it is or would be. A user has one for each program, arguments and number of ranks.
    static Entry of_job(const std::string &folder, const JobIdentity &identity, int ranks);

    // Those with a job's description, or one that cannot be read, whoever owns them.
    static std::vector<Entry> all_in(const std::string &folder);

    explicit Entry(std::string path) : path_(std::move(path)) {}

    const std::string &path() const { return path_; }
    std::string run_path(const std::string &name) const;
    bool is_described() const;
    bool is_own() const;

    // Makes it if need be, for its owner's eyes only.
    void prepare(const JobIdentity &identity, int ranks) const;

    struct Description {
        JobIdentity identity;
        int ranks = 0;
    };
    Description description() const;

    // These two leave out a file that is damaged, and note it in `damaged_files`.
    std::optional<LearntMap> learnt_map(const std::string &shape, int ranks);
    std::vector<PastRun> runs(); // the oldest first

    void store(const LearntMap &learnt, const Placement &launch) const;

    // As used.map, which later advice leaves alone.
    void store_used(const Map &map, const Placement &launch) const;

    // `name` is a unique one. A later call with the same replaces the run.
    void store(const PastRun &run, const std::string &name) const;

    // Removes damaged files, old runs and maps, and what killed jobs have left.
    void tidy();

    // Of the files that are ours by their names.
    double bytes() const;

    // Removes our files one by one, and then the folder if that is empty.
    void remove() const;

    Words damaged_files;

private:
    template <class Read>
    void read_file(const std::string &name, Read read);
    std::vector<std::pair<std::string, PastRun>> runs_by_name();
    bool remove_file(const std::string &name) const;

    std::string path_;
};

// This user's entries but `kept`, from the one that ran last.
std::vector<Entry> other_entries(const std::string &folder, const Entry &kept);

// Removes those that ran longest ago, until the rest and `kept` are within bounds.
void limit_entries(const std::string &folder, const Entry &kept, int most_entries = 200,
                   double most_bytes = 2e9);

} // namespace radixrank
