#include "core/base/folder.hpp"

#include "core/base/checksum.hpp"
#include "core/base/text.hpp"

#include <array>
#include <chrono>
#include <memory>

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

namespace radixrank {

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

bool is_abandoned(const std::string &path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 && std::time(nullptr) - status.st_mtime > 3600;
}

} // namespace radixrank
