#include "core/learn/liveness.hpp"

#include "core/base/checksum.hpp"
#include "core/base/file.hpp"

#include <filesystem>

#include <unistd.h>

namespace radixrank {
namespace {

// Equal for processes that see each other's ids.
std::string this_machine() {
    std::error_code ignored;
    return Checksum()
        .add(read_system_file("/proc/sys/kernel/random/boot_id"))
        .add(std::filesystem::read_symlink("/proc/self/ns/pid", ignored).string())
        .decimal();
}

// Empty if it has ended. The parent counts, since a rank may outlive its launcher for a while.
std::string process_text(const std::string &id) {
    const std::string status = read_system_file("/proc/" + id + "/stat"); // PID (NAME) STATE PARENT
    const auto fields = words_of(std::string_view(status).substr(status.rfind(')') + 1));
    constexpr std::size_t start_time = 19;
    return fields.size() <= start_time || fields.front() == "Z"
               ? ""
               : this_machine() + " " + id + " " + std::string(fields[start_time]) + " " +
                     std::string(fields[1]);
}

} // namespace

std::string this_process_text() { return process_text(std::to_string(::getpid())); }

bool is_still_going(const std::string &process, double untouched_for, bool has_finalized) {
    if (const auto words = words_of(process);
        words.size() == 4 && words[0] == this_machine() && all_digits(words[1]))
        return process_text(std::string(words[1])) == process;
    return untouched_for < (has_finalized ? 3600 : 30);
}

} // namespace radixrank
