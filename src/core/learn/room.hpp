// Keeps a user's part of RADIXRANK_LEARN's folder within bounds, and what is worth most in it.
#pragma once

#include "core/learn/entry.hpp"

namespace radixrank {

// This user's entries, from the one that ran last.
std::vector<Entry> own_entries_in(const std::string &folder);

// The `most_entries` that ran last stay, and any that is running. As many more stay if they have
// proved a gain or a loss. Beyond `most_bytes`, those that ran longest ago lose their recordings.
void limit_entries(const std::string &folder, int most_entries = 200, double most_bytes = 2e9);

// Calls write(). While the disk is full it frees a little and tries again: first what killed jobs
// have left, and then the recordings of the jobs that ran longest ago, but not that in `kept`.
// Their maps and runs stay, which are small and place them all the same.
void making_room(const std::string &folder, const std::string &kept,
                 const std::function<void()> &write);

} // namespace radixrank
