#include "core/traffic/recording_folder.hpp"

#include "core/base/folder.hpp"
#include "core/base/json.hpp"
#include "core/traffic/phase_file.hpp"
#include "core/traffic/recording_matrices.hpp"

#include <climits>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace radixrank {
namespace {

const char *const subfolder_prefix = ".files-";
const char *const discarded_prefix = ".discarded";
const char *const done_mark = "/done";

bool is_subfolder_name(const std::string &name) {
    return starts_with(name, subfolder_prefix) && name.find('/') == std::string::npos;
}

std::string current_subfolder(const std::string &folder) {
    const auto head = RecordingHead::in(folder);
    return head ? head->subfolder : "";
}

// False if a file could be neither linked nor copied.
bool link_files(const std::string &folder, const std::string &from, const std::string &own) {
    std::vector<std::string> names = matrix_file_names();
    names.emplace_back(phase_file_name);
    const std::string draft = folder + "/" + own + "/link";
    return std::all_of(names.begin(), names.end(), [&](const std::string &name) {
        const std::string source = folder + "/" + from + "/" + name;
        std::error_code ignored;
        ::unlink(draft.c_str()); // a rename onto another link of the same file leaves both
        return (::link(source.c_str(), draft.c_str()) == 0 ||
                std::filesystem::copy_file(source, draft, ignored)) &&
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
        remove_tree(folder + "/" + own);
}

// A writer that is not done may still need the current subfolder. The index is read last, since a
// subfolder that was done before then can never become the current one.
void remove_needless_subfolders(const std::string &folder) {
    std::vector<std::string> needless;
    bool are_all_done = true;
    for (const auto &name : names_starting_with(folder, subfolder_prefix)) {
        const std::string path = folder + "/" + name;
        const bool is_done = path_exists(path + done_mark);
        if (is_done || is_abandoned(path))
            needless.push_back(name);
        else if (path_exists(path))
            are_all_done = false;
    }
    const std::string current = current_subfolder(folder);
    // Each is first renamed, so that nobody meets half of one.
    for (const auto &name : needless)
        if (const std::string path = folder + "/" + name;
            !current.empty() &&
            (name != current || (are_all_done && path_exists(path + done_mark))))
            ::rename(path.c_str(), (folder + "/" + discarded_prefix + name).c_str());
    for (const auto &name : names_starting_with(folder, discarded_prefix))
        remove_tree(folder + "/" + name);
}

} // namespace

std::optional<RecordingHead> RecordingHead::in(const std::string &folder) {
    try {
        return read_json_file(
            folder + "/" + recording_index_name, "radixrank-recording", INT_MAX, "",
            [](const Json &root) {
                const std::string subfolder = root.value("subfolder", "");
                return RecordingHead{.identity = {.program = root.at("program"),
                                                  .script = or_empty(root.value("script", Json()))},
                                     .is_partial = root.value("partial", false),
                                     .subfolder = is_subfolder_name(subfolder) ? subfolder : ""};
            });
    } catch (const Error &) {
        return std::nullopt;
    }
}

std::string folder_of_files(const std::string &folder, const std::string &subfolder) {
    const std::string path = folder + "/" + subfolder;
    return is_subfolder_name(subfolder) && path_exists(path) ? path : folder;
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
        if (!may_replace()) {
            remove_tree(path);
            return false;
        }
        rename_file(path + "/" + recording_index_name, folder + "/" + recording_index_name);
    } catch (...) {
        remove_tree(path);
        throw;
    }
    link_current_files(folder, own);
    remove_needless_subfolders(folder);
    return true;
}

} // namespace radixrank
