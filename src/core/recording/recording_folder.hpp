// Replaces a recording in one step, with no lock, while other jobs read it or replace it too.
//
// A writer puts its files in a hidden subfolder, which its index names. Renaming the index into
// place is the step. The writer then links the files beside the index, where users look for them,
// and the last writer to leave removes the subfolder. For as long as that exists, readers use it.
#pragma once

#include "core/base/text.hpp"
#include "core/job/job_identity.hpp"

#include <functional>
#include <optional>

namespace radixrank {

constexpr const char *recording_index_name = "recording.json";

// With the index, which comes last.
Words recording_file_names();

// What a folder's index says of its recording.
struct RecordingHead {
    // Nothing if there is no index, or a damaged one. Throws if it cannot be read just now, is of a
    // later release, or is not ours.
    static std::optional<RecordingHead> in(const std::string &folder);

    JobIdentity identity;
    bool is_partial = false;
    std::string subfolder = {};
};

// Of the files whose index names that subfolder, which may be empty.
std::string folder_of_files(const std::string &folder, const std::string &subfolder);

// Throws if a new recording would destroy a file that is not of an earlier one.
void require_room_for_recording(const std::string &folder);

// Removes what killed jobs have left.
void tidy_recording_folder(const std::string &folder);

// With the partial one beside it, and no other file. False if there is none that may be removed.
bool remove_recording(const std::string &folder);
void remove_partial_recording(const std::string &folder);

// Gives `copy` the folder's recording, if it has one, open to all who can get there. It has no
// argument and no path, and shares the large files where it can.
void publish_recording(const std::string &folder, const std::string &copy);

// write(path, name) must put the index and the other files in a new subfolder. If `may_replace`
// then says no, the folder is left as it was and the result is false.
bool replace_recording(
    const std::string &folder,
    const std::function<void(const std::string &path, const std::string &name)> &write,
    const std::function<bool()> &may_replace);

} // namespace radixrank
