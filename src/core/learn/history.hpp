// The runs of one user's program, in a hidden subfolder of RADIXRANK_LEARN. Each run writes a file
// of its own, so many can use it at once. docs/learning.md describes the files.
#pragma once

#include "core/learn/run.hpp"

namespace radixrank {

// What any rank may add to its run at any time, since rank 0 may never hear of it.
enum class Note { tie, error };

// Of a run's file, by name or by path. A note's text stands between these two.
std::string note_beside(const std::string &run, Note kind);
constexpr std::string_view note_start = R"({"format": "radixrank-note", "version": 1, "text": ")";
constexpr std::string_view note_end = "\"}\n";

// What reads a file throws if that is from a later release, is not ours, or cannot be read just
// now. What writes or removes one leaves such a file as it is.
class History {
public:
    static constexpr int most_runs = 1000;

    // Where this user's is or would be.
    static History of_program(const std::string &folder, const JobIdentity &identity);

    // Whoever owns them.
    static std::vector<History> all_in(const std::string &folder);

    // An entry of version 1 is its own history.
    explicit History(std::string path) : path_(std::move(path)) {}

    const std::string &path() const { return path_; }
    std::string name() const { return path_.substr(path_.rfind('/') + 1); }
    std::string run_path(const std::string &name) const;

    // The oldest first, and numbered. Damaged files are left out, and noted in `damaged_files`.
    std::vector<PastRun> read();

    // A later call for the same run replaces it.
    void store(const PastRun &run) const;
    void store_together(const Runs &runs) const;

    // Removes the damaged files that read() has met. If it has met many files, those of runs that
    // have ended become one, with at most `most_runs` of `kept`.
    void tidy(const Runs &kept);

    // The files that read() has met, and then the folder if that is empty.
    void remove();

    Words damaged_files; // their paths

private:
    bool read_listed(std::vector<PastRun> &runs);
    void remove_file(const std::string &name) const;

    std::string path_;
    Words listed_;
};

} // namespace radixrank
