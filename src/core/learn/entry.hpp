// One kind of a program's work at one size: a subfolder of RADIXRANK_LEARN with its recording and
// its maps. Every file in it is replaced whole, so many jobs can use it at once.
#pragma once

#include "core/learn/learnt_advice.hpp"
#include "core/learn/signature.hpp"

namespace radixrank {

// What reads a file throws if that is from a later release, is not ours, or cannot be read just
// now. What writes or removes one leaves such a file as it is.
class Entry {
public:
    // PROGRAM-RANKS-HASH, where the hash is of `key`.
    static Entry named(const std::string &folder, const JobIdentity &identity, int ranks,
                       const std::string &key);

    // Where an entry of version 1 would be, which was one for each path, arguments and size.
    static Entry of_version_1(const std::string &folder, const JobIdentity &identity, int ranks);

    // Those with a description, or one that cannot be read, whoever owns them.
    static std::vector<Entry> all_in(const std::string &folder);

    explicit Entry(std::string path) : path_(std::move(path)) {}

    const std::string &path() const { return path_; }
    std::string name() const;
    bool is_described() const;

    struct Description {
        JobIdentity identity = {}; // of its first run
        int ranks = 0;
        std::string history = {}; // the name of its folder; empty in version 1
        Signature signature = {}; // these three are of its recording; version 1 lacks them
        double seconds = 0;
        bool is_partial = false;
    };

    // These leave out a file that is damaged, and note it in `damaged_files`.
    std::optional<Description> description();
    std::optional<LearntAdvice> advice(const std::string &shape, int ranks);

    // Version 1 has them with each shape's map.
    void add_recording_of_version_1(const std::string &shape, Description &description);

    void describe(const Description &description) const;
    void store(const std::string &shape, const LearntAdvice &advice) const;

    // "learnt.map" or "used.map", for users.
    void store_map_file(const std::string &name, const Map &map, const Placement &launch) const;

    void note_learnt_map_as_used() const; // version 1 has no used.map

    // Notes that it is in use. Removes damaged files, old maps, and what killed jobs have left.
    void tidy();

    // Of the files that are ours by their names.
    double bytes() const;

    // Removes our files one by one, and then the folder if that is empty. False if it must stay.
    bool remove() const;

    Words damaged_files; // their paths

private:
    void read_file(const std::string &name, const std::function<void(const Json &)> &read);
    void write_own(const std::string &name, const std::string &text) const;
    bool remove_file(const std::string &name) const;

    std::string path_;
};

} // namespace radixrank
