// The hooks may run in a signal handler or a forked child, so they allocate nothing.
#include "runtime/record/file_watch.hpp"

#include "core/base/checksum.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "runtime/record/ties.hpp"

#include <array>
#include <atomic>
#include <charconv>

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace radixrank {
namespace {

pid_t watched_process = 0;
std::array<std::atomic<std::uint64_t>, 1024> bits_of_files_read;

bool starts_with_any(std::string_view text, std::string_view starts) {
    while (!starts.empty())
        if (starts_with(text, take(starts, " ")))
            return true;
    return false;
}

// MPI, what it stands on, the runtimes of OpenMP and GPUs, and we. One that is missing here only
// keeps a job in the launcher's order.
bool is_library_below_program(std::string_view path) {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.find("-fi.so") != std::string_view::npos ||
           starts_with_any(name, "libradixrank libmpi. libmpi_ libmpich libmpifort mca_ libmca_ "
                                 "libopen-pal libopen-rte libpmi libucp libucs libuct libucm "
                                 "libfabric libpsm libhwloc libibverbs libomp. libiomp5. libcuda. "
                                 "libnvidia- libnccl. libhsa-runtime");
}

bool is_call_of_program(const void *caller) {
    const auto judge = [](dl_phdr_info *object, std::size_t, void *address) {
        for (int i = 0; i < object->dlpi_phnum; i++)
            if (const ElfW(Phdr) &segment = object->dlpi_phdr[i];
                segment.p_type == PT_LOAD &&
                reinterpret_cast<std::uintptr_t>(address) - object->dlpi_addr - segment.p_vaddr <
                    segment.p_memsz)
                return is_library_below_program(object->dlpi_name) ? 1 : -1;
        return 0;
    };
    return ::getpid() == watched_process && dl_iterate_phdr(judge, const_cast<void *>(caller)) <= 0;
}

// NFS, Lustre, GPFS, BeeGFS, Ceph, PanFS and Weka.
bool is_on_shared_file_system(int fd) {
    static constexpr std::uint32_t shared[] = {0x6969,     0x0bd00bd0, 0x47504653, 0x19830326,
                                               0x00c36400, 0xaad7aaea, 0x18031977};
    struct statfs system{};
    return ::fstatfs(fd, &system) == 0 &&
           contains(shared, static_cast<std::uint32_t>(system.f_type));
}

void look_at(int fd, const void *caller) {
    struct stat file{};
    if (::fstat(fd, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    std::array<char, 32> link = {"/proc/self/fd/"};
    std::to_chars(link.data() + std::string_view(link.data()).size(), &link.back(), fd);
    std::array<char, 512> path = {};
    if (::readlink(link.data(), path.data(), path.size() - 1) < 0)
        path = {};
    const bool is_written = (::fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
    if (starts_with_any(path.data(), is_written ? "/proc/ /sys/"
                                                : "/proc/ /sys/ /etc/ /usr/ /lib/ /lib64/ /opt/") ||
        !is_call_of_program(caller))
        return;
    if (is_written) {
        note_tie("opened for writing", path.data());
    } else if (!is_on_shared_file_system(fd)) {
        const std::uint64_t hash = scrambled(
            scrambled(Checksum().add(path.data()).value() + file.st_size) + file.st_mtime);
        bits_of_files_read[hash / 64 % bits_of_files_read.size()] |= std::uint64_t{1} << hash % 64;
    }
}

enum class Result { descriptor, stream, shared_memory };

struct Opener {
    const char *name;
    Result result;
};

constexpr Opener openers[] = {
    {"open", Result::descriptor},       {"open64", Result::descriptor},
    {"__open_2", Result::descriptor},   {"__open64_2", Result::descriptor},
    {"openat", Result::descriptor},     {"openat64", Result::descriptor},
    {"__openat_2", Result::descriptor}, {"__openat64_2", Result::descriptor},
    {"creat", Result::descriptor},      {"creat64", Result::descriptor},
    {"mkstemp", Result::descriptor},    {"mkstemp64", Result::descriptor},
    {"mkostemp", Result::descriptor},   {"mkostemp64", Result::descriptor},
    {"shm_open", Result::descriptor},   {"shmat", Result::shared_memory},
    {"fopen", Result::stream},          {"fopen64", Result::stream},
    {"freopen", Result::stream},        {"freopen64", Result::stream}};

std::array<void *, std::size(openers)> next_openers;

// None has more than four arguments, and each is an integer or a pointer.
template <std::size_t index>
rr_word open_and_look(rr_word a, rr_word b, rr_word c, rr_word d) {
    const rr_word opened =
        reinterpret_cast<rr_word (*)(rr_word, ...)>(next_openers[index])(a, b, c, d);
    const int error = errno;
    const void *caller = __builtin_return_address(0);
    constexpr Result result = openers[index].result;
    if (result == Result::descriptor && static_cast<int>(opened) >= 0)
        look_at(static_cast<int>(opened), caller);
    else if (result == Result::stream && opened)
        look_at(fileno(reinterpret_cast<FILE *>(opened)), caller);
    else if (result == Result::shared_memory && is_call_of_program(caller))
        note_tie("shares memory, with shmat");
    errno = error;
    return opened;
}

template <std::size_t... index>
void intercept_openers(std::index_sequence<index...>) {
    (intercept_function(openers[index].name, reinterpret_cast<const void *>(open_and_look<index>),
                        &next_openers[index]),
     ...);
}

} // namespace

void start_file_watch() noexcept {
    watched_process = ::getpid();
    intercept_openers(std::make_index_sequence<std::size(openers)>());
}

std::uint64_t local_files_read() {
    std::uint64_t digest = 0;
    for (const auto &bits : bits_of_files_read)
        digest = scrambled(digest + bits);
    return digest;
}

} // namespace radixrank
