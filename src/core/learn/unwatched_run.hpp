// A run that a site's LEARN leaves alone. The ledger still tells that it ran, for how long, and
// why.
#pragma once

#include "core/learn/ledger.hpp"

namespace radixrank {

class UnwatchedRun {
public:
    UnwatchedRun(const JobIdentity &identity, int ranks, int nodes, bool has_order,
                 const std::string &reason);

    // These throw if the folder cannot be written.
    void note_start(const std::string &part);
    void note_exit();

private:
    JobStep step_;
    std::string part_; // of the folder, that is this user's
};

} // namespace radixrank
