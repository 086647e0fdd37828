// Keeps the users of one RADIXRANK_LEARN folder from each other. In a folder with the sticky bit,
// each has a subfolder that nobody else can replace or write to.
#pragma once

#include "core/base/text.hpp"

#include <sys/types.h>

namespace radixrank {

// Where this user's entries are: the folder itself, unless it is shared. It makes the subfolder,
// which the shared folder's group may read if that has the setgid bit.
std::string own_part_of(const std::string &folder);

// Throws if another user could have made the folder, or could replace what is in it.
void check_sites_folder(const std::string &folder);

bool is_shared_folder(const std::string &folder);
bool is_part_of_shared_folder(const std::string &path);

// The folder itself, and then all users' subfolders, which may be closed.
Words parts_of(const std::string &folder);

// Whether this user may read an entry or a ledger, and all that is beside it. In a shared folder
// only its owner does, and not even root, since no report must depend on what other users' files
// hold.
bool may_read_in_full(const std::string &path);

// Of the path itself, if it is a link. Nothing if it is not there.
std::optional<uid_t> owner_of(const std::string &path);

} // namespace radixrank
