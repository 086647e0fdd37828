#include "runtime/record/process_usage.hpp"

#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <fstream>

#include <linux/tcp.h>
#include <netinet/in.h>

namespace radixrank {
namespace {

// The number after `name` at the start of a line.
double field_of(const char *path, std::string_view name) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        if (const auto words = words_of(line); words.size() > 1 && words[0] == name)
            return static_cast<double>(parse_unsigned(words[1], UINT64_MAX).value_or(0));
    return 0;
}

double bytes_sent_on_open_sockets() {
    double bytes = 0;
    for (const auto &name : names_in_folder("/proc/self/fd").value_or(std::vector<std::string>())) {
        const auto descriptor = parse_unsigned(name, INT32_MAX);
        tcp_info info{};
        socklen_t size = sizeof info;
        if (descriptor &&
            getsockopt(static_cast<int>(*descriptor), IPPROTO_TCP, TCP_INFO, &info, &size) == 0)
            bytes += static_cast<double>(info.tcpi_bytes_acked);
    }

    return bytes;
}

} // namespace

double peak_memory() { return 1024 * field_of("/proc/self/status", "VmHWM:"); }

// The count for storage misses file systems with a cache of their own, such as GPFS. The count of
// all writes includes what an MPI sends over TCP.
double bytes_written_to_files() {
    return std::max(field_of("/proc/self/io", "write_bytes:"),
                    field_of("/proc/self/io", "wchar:") - bytes_sent_on_open_sockets());
}

double seconds_without_a_core() {
    std::ifstream file("/proc/self/schedstat");
    std::string line;
    std::getline(file, line);
    const auto nanoseconds = words_of(line); // on a core, and waiting for one
    return nanoseconds.size() < 2
               ? 0
               : 1e-9 * static_cast<double>(parse_unsigned(nanoseconds[1], UINT64_MAX).value_or(0));
}

} // namespace radixrank
