#include "core/base/folder.hpp"

#include "core/base/checksum.hpp"
#include "core/base/text.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <memory>

#include <dirent.h>
#include <ftw.h>
#include <unistd.h>

namespace radixrank {

std::string unique_name() {
    std::array<char, 256> host = {};
    ::gethostname(host.data(), host.size() - 1);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::nanoseconds(now).count()) + "x" +
           Checksum().add(host.data()).add(std::to_string(::getpid())).decimal();
}

// Not std::filesystem's iterator, which ends the process if an allocation fails.
std::vector<std::string> names_starting_with(const std::string &folder, const std::string &prefix) {
    const std::unique_ptr<DIR, int (*)(DIR *)> listing(opendir(folder.c_str()), closedir);
    std::vector<std::string> names;
    while (const dirent *entry = listing ? readdir(listing.get()) : nullptr)
        if (const std::string name = entry->d_name;
            starts_with(name, prefix) && name != "." && name != "..")
            names.push_back(name);
    std::sort(names.begin(), names.end());
    return names;
}

bool path_exists(const std::string &path) { return ::access(path.c_str(), F_OK) == 0; }

void remove_tree(const std::string &path) noexcept {
    const auto remove_one = [](const char *name, const struct stat *, int, FTW *) {
        std::remove(name);
        return 0;
    };
    ::nftw(path.c_str(), remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

bool is_abandoned(const std::string &path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime > 3600;
}

} // namespace radixrank
