// All users' steps in folders of RADIXRANK_LEARN, as far as this user may read them.
#pragma once

#include "tool/usage/watched_job.hpp"

#include <deque>

namespace radixrank {

struct UsageQuery {
    Words folders;
    double since = 0;          // in seconds since 1970
    std::string job_id = {};   // if only its steps are wanted
    bool is_of_others = false; // leave out the ledgers whose entries this user can read in full
};

struct Usage {
    // Throws only if a folder cannot be read. No user's files can stop it.
    static Usage of(const UsageQuery &query);

    // For the jobs with the most transfer first.
    void work_out(Prospects &prospects);

    struct StepOfJob {
        JobStep step;
        std::size_t job; // its place in `jobs`
    };

    std::deque<WatchedJob> jobs;
    std::vector<StepOfJob> steps; // with that job id, the oldest first
    double first_start = 0;       // of the steps in the period
    double last_start = 0;
    Words warnings;
};

// Throws unless it can be listed.
void check_learn_folder(const std::string &folder);

// Or its number, if it has none here.
std::string user_name(uid_t user);

} // namespace radixrank
