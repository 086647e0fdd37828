#include "core/recording/recording_folder.hpp"

#include "core/base/folder.hpp"
#include "core/base/own_file.hpp"
#include "core/recording/channel_file.hpp"
#include "core/recording/phase_file.hpp"
#include "core/recording/recording.hpp"
#include "core/recording/recording_matrices.hpp"

#include <cstring>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

const char *const subfolder_prefix = ".files-";
const char *const discarded_prefix = ".discarded";
const char *const done_mark = "/done";

const char *const index_format = "radixrank-recording";

FileMark mark_of_part(const std::string &name) {
    if (name == recording_index_name)
        return FileMark::of_json(index_format, Recording::version);
    if (name == channel_file_name)
        return {.start = channel_file_head};
    return {.start = name == phase_file_name ? phase_file_head : start_of_matrix_file(name)};
}

bool is_subfolder_name(std::string_view name) {
    return starts_with(name, subfolder_prefix) &&
           is_unique_name(name.substr(std::strlen(subfolder_prefix)));
}

// Its name is proof enough for the files that a writer puts there.
void remove_subfolder(const std::string &path) {
    Words own = recording_file_names();
    own.insert(own.end(), {"link", "done"});
    if (Descriptor(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW).fd() < 0)
        return;
    for (const auto &name : names_starting_with(path, ""))
        if (contains(own, name) || is_scratch_name(name))
            remove_plain_file((path + "/" + name).c_str());
    ::rmdir(path.c_str());
}

// Empty also if that cannot be told just now.
std::string current_subfolder(const std::string &folder) {
    try {
        const auto head = RecordingHead::in(folder);
        return head ? head->subfolder : "";
    } catch (const Error &) {
        return "";
    }
}

bool link_or_copy(const std::string &source, const std::string &target) {
    std::error_code ignored;
    return ::link(source.c_str(), target.c_str()) == 0 ||
           std::filesystem::copy_file(source, target, ignored);
}

// False if a file could be neither linked nor copied.
bool link_files(const std::string &folder, const std::string &from, const std::string &own) {
    Words names = recording_file_names();
    names.pop_back();
    const std::string draft = folder + "/" + own + "/link";
    return std::all_of(names.begin(), names.end(), [&](const std::string &name) {
        ::unlink(draft.c_str()); // a rename onto another link of the same file leaves both
        return link_or_copy(folder + "/" + from + "/" + name, draft) &&
               ::rename(draft.c_str(), (folder + "/" + name).c_str()) == 0;
    });
}

// If another writer's index has come meanwhile, our links may have overwritten its links, so we
// then link its files too.
void link_current_files(const std::string &folder, const std::string &own) {
    std::string current = own;
    bool is_linked = false;
    for (std::string linked; linked != current && !current.empty();) {
        linked = current;
        is_linked = link_files(folder, linked, own);
        current = current_subfolder(folder);
    }
    if (current == own && is_linked)
        const Descriptor mark(folder + "/" + own + done_mark, O_WRONLY | O_CREAT);
    else if (current != own && !current.empty()) // an index that cannot be read may be ours
        remove_subfolder(folder + "/" + own);
}

// A writer that is not done may still need the current subfolder. The index is read last, since a
// subfolder that was done before then can never become the current one.
void remove_needless_subfolders(const std::string &folder) {
    std::vector<std::string> needless;
    bool are_all_done = true;
    for (const auto &name : names_starting_with(folder, subfolder_prefix)) {
        const std::string path = folder + "/" + name;
        if (!is_subfolder_name(name))
            continue;
        const bool is_done = path_exists(path + done_mark);
        if (is_done || is_abandoned(path))
            needless.push_back(name);
        else if (path_exists(path))
            are_all_done = false;
    }
    const std::string current = current_subfolder(folder);
    const bool has_no_index = !path_exists(folder + "/" + recording_index_name) && errno == ENOENT;
    // Each is first renamed, so that nobody meets half of one.
    for (const auto &name : needless)
        if (const std::string path = folder + "/" + name;
            (!current.empty() || has_no_index) &&
            (name != current || (are_all_done && path_exists(path + done_mark))))
            ::rename(path.c_str(), (folder + "/" + discarded_prefix + name).c_str());
    for (const auto &name : names_starting_with(folder, discarded_prefix))
        if (is_subfolder_name(name.substr(std::strlen(discarded_prefix))))
            remove_subfolder(folder + "/" + name);
}

} // namespace

Words recording_file_names() {
    Words names = matrix_file_names();
    names.insert(names.end(), {phase_file_name, channel_file_name, recording_index_name});
    return names;
}

std::optional<RecordingHead> RecordingHead::in(const std::string &folder) {
    std::optional<RecordingHead> head;
    visit_own_json(folder + "/" + recording_index_name, index_format, Recording::version,
                   [&](const Json &root) {
                       const std::string subfolder = root.value("subfolder", "");
                       const JobIdentity identity{.program = root.at("program"),
                                                  .script = or_empty(root.value("script", Json()))};
                       head = {.identity = identity,
                               .is_partial = root.value("partial", false),
                               .subfolder = is_subfolder_name(subfolder) ? subfolder : ""};
                   });
    return head;
}

void require_room_for_recording(const std::string &folder) {
    const Words names = recording_file_names();
    for (auto name = names.rbegin(); name != names.rend(); ++name)
        require_replaceable(folder + "/" + *name, mark_of_part(*name));
}

void tidy_recording_folder(const std::string &folder) {
    remove_abandoned_scratch(folder);
    remove_needless_subfolders(folder);
}

bool remove_recording(const std::string &folder) {
    std::optional<RecordingHead> head;
    try {
        if (Descriptor(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW).fd() >= 0)
            head = RecordingHead::in(folder);
    } catch (const Error &) {
        return false;
    }
    if (!head ||
        !remove_if_ours(folder + "/" + recording_index_name, mark_of_part(recording_index_name)))
        return false;
    for (const auto &name : recording_file_names())
        remove_if_ours(folder + "/" + name, mark_of_part(name));
    if (!head->subfolder.empty())
        remove_subfolder(folder + "/" + head->subfolder);
    tidy_recording_folder(folder);
    remove_partial_recording(folder);
    return true;
}

void remove_partial_recording(const std::string &folder) {
    const std::string aside = folder + "/partial";
    try {
        if (const auto head = RecordingHead::in(aside);
            head && head->is_partial && remove_recording(aside))
            ::rmdir(aside.c_str());
    } catch (const Error &) {
        return; // it is not ours
    }
}

std::string folder_of_files(const std::string &folder, const std::string &subfolder) {
    const std::string path = folder + "/" + subfolder;
    return is_subfolder_name(subfolder) && path_exists(path) ? path : folder;
}

void publish_recording(const std::string &folder, const std::string &copy) {
    Json index;
    visit_own_json(folder + "/" + recording_index_name, index_format, Recording::version,
                   [&](const Json &root) { index = root; });
    if (index.is_null())
        return;
    const std::string files = folder_of_files(folder, index.value("subfolder", ""));
    index.update(Json{{"command", Json::array()},
                      {"script", nullptr},
                      {"launch_line", nullptr},
                      {"ties", nullptr},
                      {"order", ""}});
    const auto write = [&](const std::string &path, const std::string &subfolder) {
        index["subfolder"] = subfolder;
        for (const std::string &name : recording_file_names()) {
            if (name == recording_index_name)
                write_file(path + "/" + name, document(index));
            else
                link_or_copy(files + "/" + name, path + "/" + name);
            ::chmod((path + "/" + name).c_str(), 0644);
        }
        ::chmod(path.c_str(), 0755);
        ::chmod(copy.c_str(), 0755);
    };
    replace_recording(copy, write, [] { return true; });
}

bool replace_recording(
    const std::string &folder,
    const std::function<void(const std::string &path, const std::string &name)> &write,
    const std::function<bool()> &may_replace) {
    const std::string own = subfolder_prefix + unique_name();
    const std::string path = folder + "/" + own;
    try {
        make_folder(path);
        write(path, own);
        require_room_for_recording(folder);
        if (!may_replace()) {
            remove_subfolder(path);
            return false;
        }
        rename_file(path + "/" + recording_index_name, folder + "/" + recording_index_name);
    } catch (...) {
        // NFS may report a rename as failed that was done.
        if (current_subfolder(folder) != own)
            remove_subfolder(path);
        throw;
    }
    link_current_files(folder, own);
    remove_needless_subfolders(folder);
    return true;
}

} // namespace radixrank
