// Which kind of work a run is going to do, from what can be seen at its start. It reads no history
// itself, and a kind is only a name here.
#pragma once

#include "core/job/job_identity.hpp"

#include <cstdint>

namespace radixrank {

// As checksums, so that a history holds no command line.
struct Signs {
    // It looks up the sizes of the files that the arguments name.
    static Signs of(const JobIdentity &identity, int ranks);

    int ranks = 0;
    std::uint32_t options = 0; // the arguments that start with a dash, and the number of all
    // Three each for the folder and the arguments: its text without digits, its whole text, and the
    // size of the file that it names.
    std::vector<std::uint32_t> values = {};
};

struct KnownRun {
    const Signs *signs;
    std::string kind; // empty if it has not shown one
    bool is_running = false;
};

struct Recognition {
    // `runs` are the program's, the oldest first.
    static Recognition of(const Signs &signs, const std::vector<KnownRun> &runs);

    std::string kind = {};         // empty if there is no prediction
    bool is_unpredictable = false; // runs with such signs have been of several kinds
    bool is_of_other_size = false; // `kind` is, since the job has never had this one
    std::vector<int> related = {}; // the runs that nothing known tells from this one
};

} // namespace radixrank
