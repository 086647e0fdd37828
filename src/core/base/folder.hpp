// Folders that several jobs use at once, with no lock, and in which a job may be killed at any
// time.
#pragma once

#include <string>
#include <vector>

namespace radixrank {

// Letters and digits that no other process on any host will get, and that sort by time.
std::string unique_name();
bool is_unique_name(std::string_view name);
double time_in_unique_name(std::string_view name); // in seconds since 1970

// Sorted. If the folder cannot be read to its end, errno says why, and else it is 0.
std::vector<std::string> names_starting_with(const std::string &folder, const std::string &prefix);

bool path_exists(const std::string &path);

// Whether it has not changed for an hour, so that the job which made it must have been killed.
bool is_abandoned(const std::string &path);

} // namespace radixrank
