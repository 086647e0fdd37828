// A user's steps of the last year, and their recordings without arguments: all that a site's staff
// may read. Each step writes a file of its own, and those of ended ones are packed into few. No
// lock is taken, so a step may stand in two files. docs/reports.md describes them.
#pragma once

#include "core/learn/job_step.hpp"

#include <sys/types.h>

namespace radixrank {

struct LedgerLimits {
    int loose_files = 16; // of steps that have ended
    int steps_in_a_pack = 8192;
    int packs = 128;
    double days = 400;
};

class Ledger {
public:
    // This user's, in their part of RADIXRANK_LEARN's folder.
    explicit Ledger(const std::string &part);

    std::string step_path(const std::string &name) const;

    // A later call for the same step replaces it.
    void store(const JobStep &step) const;
    void store_together(const std::vector<JobStep> &steps) const;

    void tidy(const LedgerLimits &limits = {}) const;

    // Shows the entry's recording to the staff, if there are any. Unless it `is_new`, an older copy
    // stays.
    void publish_recording_of(const std::string &entry, bool is_new) const;
    void withdraw_lost_recordings() const;

private:
    void write(const std::string &name, const std::string &lines) const;

    std::string part_;
    std::string path_;
};

// All that one user has written in a folder, which may be anything.
struct UsersLedgers {
    static std::vector<UsersLedgers> all_in(const std::vector<std::string> &folders);

    // Visits each step once, in no order. `path` is that of its ledger. It follows no link, waits
    // for nothing, and stops at several times the size that a ledger can have. Returns the first
    // thing that was left out and why, or nothing.
    std::string
    read(const std::function<void(const JobStep &, const std::string &path)> &visit) const;

    uid_t user = 0;
    Words paths = {};
    bool is_closed = false; // this user may not read all of them
};

// Where an entry's recording may be read, beside that ledger or in it; empty if nowhere.
std::string readable_recording(const std::string &ledger, const std::string &entry);

} // namespace radixrank
