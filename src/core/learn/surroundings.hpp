// What a process was started with. If that differs between ranks, something other than MPI may have
// chosen their work by the launcher's rank, as a wrapper's `cd d$SLURM_PROCID` does.
#pragma once

#include "core/base/text.hpp"

namespace radixrank {

struct Surroundings {
    // `open_files` has a bit for each descriptor that was a file's before MPI started.
    static Surroundings of_this_process(std::uint64_t open_files);

    static Surroundings deserialize(const std::string &bytes);
    std::string serialize() const;

    // "has another working folder than rank 0"; empty if nothing differs that matters.
    std::string difference_from(const Surroundings &of_rank_0) const;

    std::string folder;
    Words open_files;         // not the launcher's own; also a wrapper's pipe on standard input
    Words variables;          // NAME=value
    Words inherited;          // those of them that the launcher's process on this node has too
    std::string written_file; // one of those that are open, if any is for writing; not serialized
};

} // namespace radixrank
