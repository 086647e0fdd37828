#include "core/learn/user_folder.hpp"

#include "core/base/file.hpp"
#include "core/base/folder.hpp"

#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

const char *const part_prefix = "user-";

struct stat status_of_target(const std::string &path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0)
        status = {};
    return status;
}

bool is_open_to_others(const struct stat &folder) {
    return (folder.st_mode & S_IWOTH) != 0 ||
           ((folder.st_mode & S_IWGRP) != 0 && folder.st_uid != ::geteuid());
}

// One that others may write to could have been moved here by them.
bool is_own_part(const std::string &path) {
    return is_own_folder(path) && (status_of_target(path).st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

} // namespace

bool is_shared_folder(const std::string &folder) {
    const mode_t mode = status_of_target(folder).st_mode;
    return S_ISDIR(mode) && (mode & S_ISVTX) != 0;
}

bool is_part_of_shared_folder(const std::string &path) {
    return starts_with(path.substr(path.rfind('/') + 1), part_prefix) &&
           is_shared_folder(path + "/..");
}

// Another user may have taken the usual name. Ours then has an end that nobody can foresee.
std::string own_part_of(const std::string &folder) {
    if (!is_shared_folder(folder))
        return folder;
    const std::string name = part_prefix + std::to_string(::geteuid());
    std::string path = folder + "/" + name;
    if (is_own_part(path))
        return path;
    for (const std::string &other : names_starting_with(folder, name + "-"))
        if (is_own_part(folder + "/" + other))
            return folder + "/" + other;
    const mode_t mode = (status_of_target(folder).st_mode & S_ISGID) != 0 ? 0750 : 0700;
    bool is_made = ::mkdir(path.c_str(), mode) == 0;
    if (!is_made && errno == EEXIST) {
        if (is_own_part(path))
            return path;
        std::uint64_t secret = 0;
        const Descriptor source("/dev/urandom", O_RDONLY);
        is_made = ::read(source.fd(), &secret, sizeof secret) > 0 &&
                  ::mkdir((path += "-" + unique_name() + "x" + std::to_string(secret)).c_str(),
                          mode) == 0;
    }
    if (!is_made || ::chmod(path.c_str(), mode) != 0) // whatever the umask
        throw_file_error("make the folder", path, "Name a place that you may write to.");
    return path;
}

void check_sites_folder(const std::string &folder) {
    const auto is_trusted = [](uid_t owner) { return owner == 0 || owner == ::geteuid(); };
    const std::string plain = std::filesystem::path(folder + "/").parent_path().lexically_normal();
    const struct stat status = status_of_target(plain);
    const char *const cure = "Its maker is meant to be root: install -d -m 3777 -g STAFF FOLDER";
    if (is_open_to_others(status) && (status.st_mode & S_ISVTX) == 0)
        throw Error("users could replace each other's files in " + quote(folder) +
                        ", which lacks the sticky bit.",
                    cure);
    for (std::filesystem::path path = plain; path.has_relative_path(); path = path.parent_path())
        if (!is_trusted(owner_of(path).value_or(0)) &&
            is_open_to_others(status_of_target(path.parent_path())))
            throw Error(quote(path.string()) +
                            " is another user's, in a place where anyone can make one.",
                        cure);
}

Words parts_of(const std::string &folder) {
    Words parts = {folder};
    for (const std::string &name : names_starting_with(folder, part_prefix))
        if (const auto pieces = split(name, "-"); all_digits(pieces[1]) &&
                                                  (pieces.size() == 2 || !all_digits(pieces[2])) &&
                                                  is_real_folder(folder + "/" + name))
            parts.push_back(folder + "/" + name);
    return parts;
}

bool may_read_in_full(const std::string &path) {
    const std::string above = path.substr(0, path.rfind('/'));
    return ::access(path.c_str(), R_OK | X_OK) == 0 &&
           (is_own_folder(path) || (!is_part_of_shared_folder(above) && !is_shared_folder(above)));
}

std::optional<uid_t> owner_of(const std::string &path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 ? std::optional(status.st_uid) : std::nullopt;
}

} // namespace radixrank
