// A run's line in the ledger, while it runs. Also a run that a site does not watch has one.
#pragma once

#include "core/learn/ledger.hpp"

namespace radixrank {

// What writes throws if the folder cannot be written.
class NotedStep {
public:
    // `part` is the user's own.
    NotedStep(const std::string &part, JobStep starting);

    static JobStep unwatched(const JobIdentity &identity, int ranks, int nodes, bool has_order,
                             const std::string &reason);

    const std::string &part() const { return part_; }
    const std::string &path() const { return path_; }

    // With its time so far.
    void store();

    JobStep step;

private:
    std::string part_;
    std::string path_;
};

// Why a run of a job with that outlook got that treatment. `is_known` is false if it got it from
// another size.
std::string why_chosen(Treatment got, const Outlook &outlook, const MoveLimit &limit,
                       bool is_known);

} // namespace radixrank
