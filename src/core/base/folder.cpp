#include "core/base/folder.hpp"

#include "core/base/checksum.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <memory>

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {
namespace {

struct stat link_status(const std::string &path) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0)
        status = {};
    return status;
}

} // namespace

std::string unique_name() {
    std::array<char, 256> host = {};
    ::gethostname(host.data(), host.size() - 1);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::nanoseconds(now).count()) + "x" +
           Checksum().add(host.data()).add(std::to_string(::getpid())).decimal();
}

bool is_unique_name(std::string_view name) {
    const auto time = take(name, "x");
    return time.size() == 19 && all_digits(time) && all_digits(name);
}

double time_in_unique_name(std::string_view name) {
    return 1e-9 * static_cast<double>(parse_unsigned(take(name, "x"), UINT64_MAX).value_or(0));
}

double seconds_since(std::string_view unique) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::chrono::duration<double>(now).count() - time_in_unique_name(unique);
}

// Not std::filesystem's iterator, which ends the process if an allocation fails.
std::vector<std::string> names_starting_with(const std::string &folder, const std::string &prefix) {
    std::unique_ptr<DIR, int (*)(DIR *)> listing(opendir(folder.c_str()), closedir);
    std::vector<std::string> names;
    while (listing) {
        errno = 0;
        const dirent *entry = readdir(listing.get());
        if (!entry)
            break;
        if (const std::string name = entry->d_name;
            starts_with(name, prefix) && name != "." && name != "..")
            names.push_back(name);
    }
    const int error = errno;
    listing.reset();
    std::sort(names.begin(), names.end());
    errno = error;
    return names;
}

bool path_exists(const std::string &path) { return ::access(path.c_str(), F_OK) == 0; }

bool is_absent(const std::string &path) { return !path_exists(path) && errno == ENOENT; }

bool is_real_folder(const std::string &path) { return S_ISDIR(link_status(path).st_mode); }

bool is_own_folder(const std::string &path) {
    const struct stat status = link_status(path);
    return S_ISDIR(status.st_mode) && status.st_uid == ::geteuid();
}

bool make_own_folder(const std::string &path) {
    if (::mkdir(path.c_str(), 0700) == 0)
        return true;
    if (errno != EEXIST)
        throw_file_error("make the folder", path, "Name a place that you may write to.");
    if (!is_own_folder(path))
        throw Error(quote(path) + " is not a folder of yours.", "Name a folder of your own.");
    return false;
}

double changed_at(const std::string &path) {
    const timespec time = link_status(path).st_mtim;
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void sort_newest_first(std::vector<std::string> &paths) {
    std::vector<std::pair<double, std::string>> dated;
    for (const auto &path : paths) {
        const double time = changed_at(path);
        dated.emplace_back(time > 0 ? time : HUGE_VAL, path);
    }
    std::sort(dated.rbegin(), dated.rend());
    for (std::size_t i = 0; i < paths.size(); i++)
        paths[i] = dated[i].second;
}

bool is_abandoned(const std::string &path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime > 3600;
}

} // namespace radixrank
