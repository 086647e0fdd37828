// Folders that several jobs use at once, with no lock, and in which a job may be killed at any
// time.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

// Letters and digits that no other process on any host will get, and that sort by time.
std::string unique_name();

// Sorted. None if the folder cannot be read.
std::vector<std::string> names_starting_with(const std::string &folder, const std::string &prefix);

bool path_exists(const std::string &path);

// It follows no link, and leaves what cannot be removed.
void remove_tree(const std::string &path) noexcept;

// Whether it has not changed for an hour, so that the job which made it must have been killed.
bool is_abandoned(const std::string &path);

} // namespace radixrank
