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
double seconds_since(std::string_view unique);     // it was made

// Sorted. If the folder cannot be read to its end, errno says why, and else it is 0.
std::vector<std::string> names_starting_with(const std::string &folder, const std::string &prefix);

bool path_exists(const std::string &path);

// Not if that cannot be told just now.
bool is_absent(const std::string &path);

// Neither takes a link for a folder.
bool is_real_folder(const std::string &path);
bool is_own_folder(const std::string &path);

// For its owner alone, in a folder that exists. False if it was there. Throws unless it is then
// this user's.
bool make_own_folder(const std::string &path);

// In seconds since 1970; 0 if it is not there just now.
double changed_at(const std::string &path);

// What is not there just now comes first, so that it is not taken for old.
void sort_newest_first(std::vector<std::string> &paths);

// Whether it has not changed for an hour, so that the job which made it must have been killed.
bool is_abandoned(const std::string &path);

} // namespace radixrank
