#include "core/learn/surroundings.hpp"

#include "core/base/bytes.hpp"
#include "core/base/file.hpp"
#include "core/base/variables.hpp"
#include "core/launcher/launched_rank.hpp"

#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

namespace radixrank {
namespace {

// Those of launchers, MPIs and shells, and those for cores, GPUs and network cards. They describe a
// process's place, and stay true when its rank changes.
bool is_about_place(std::string_view entry) {
    static const Words &all = *new Words([] {
        Words starts = column_of(launchers(), &Launcher::variable_starts);
        for (const std::string &start : column_of(schedulers(), &Scheduler::variable_starts))
            starts.push_back(start);
        for (const auto start : words_of(
                 "RADIXRANK_ JOB_CPUS_FROM_RADIXRANK_BIND= HWLOC_ UCX_ FI_ OMP_ GOMP_ KMP_ "
                 "CUDA_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES= HIP_VISIBLE_DEVICES= "
                 "GPU_DEVICE_ORDINAL= ZE_AFFINITY_MASK= ZES_ HOSTNAME= HOST= SSH_ XDG_ TMPDIR= "
                 "PATH= LD_LIBRARY_PATH= PWD= OLDPWD= SHLVL= _="))
            starts.emplace_back(start);
        return starts;
    }());
    return std::any_of(all.begin(), all.end(),
                       [&](std::string_view start) { return starts_with(entry, start); });
}

// As the process was started, before MPI or the program set any.
Words variables_of(const std::string &process) {
    const std::string all = read_system_file("/proc/" + process + "/environ");
    Words entries;
    for (std::string_view rest = all; !rest.empty();)
        if (const auto entry = take(rest, std::string_view("\0", 1)); !is_about_place(entry))
            entries.emplace_back(entry);
    std::sort(entries.begin(), entries.end());
    return entries;
}

std::string target_of(const std::string &link) {
    std::error_code ignored;
    return std::filesystem::read_symlink(link, ignored);
}

std::string file_of(int process, int fd) {
    return target_of("/proc/" + std::to_string(process) + "/fd/" + std::to_string(fd));
}

// Over ssh, Open MPI's ranks get what each node's login has, so only what was set for one counts.
std::string variable_only_in(const Surroundings &one, const Surroundings &other) {
    for (const std::string &entry : one.variables)
        if (!std::binary_search(other.variables.begin(), other.variables.end(), entry) &&
            !std::binary_search(one.inherited.begin(), one.inherited.end(), entry))
            return entry.substr(0, entry.find('='));
    return "";
}

} // namespace

Surroundings Surroundings::of_this_process(std::uint64_t open_files) {
    Surroundings own{.folder = target_of("/proc/self/cwd"),
                     .open_files = {},
                     .variables = variables_of("self"),
                     .inherited = {},
                     .written_file = {}};
    const auto ancestors = RankAncestors::of_this_process();
    const Words of_launcher = variables_of(std::to_string(ancestors.launcher));
    std::set_intersection(own.variables.begin(), own.variables.end(), of_launcher.begin(),
                          of_launcher.end(), std::back_inserter(own.inherited));
    for (int fd = 0; fd < 64; fd++) {
        if ((open_files >> fd & 1) == 0 ||
            file_of(::getpid(), fd) == file_of(ancestors.launcher, fd))
            continue;
        own.open_files.push_back(file_of(::getpid(), fd));
        if (fd > STDERR_FILENO && (::fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
            own.written_file = own.open_files.back();
    }
    const std::string input = file_of(::getpid(), STDIN_FILENO);
    if (starts_with(input, "pipe:") && input != file_of(ancestors.outermost, STDIN_FILENO))
        own.open_files.push_back(input);
    return own;
}

Surroundings Surroundings::deserialize(const std::string &bytes) {
    Surroundings read;
    from_bytes(bytes, read.folder, read.open_files, read.variables, read.inherited);
    return read;
}

std::string Surroundings::serialize() const {
    return to_bytes(folder, open_files, variables, inherited);
}

std::string Surroundings::difference_from(const Surroundings &of_rank_0) const {
    if (folder != of_rank_0.folder)
        return "has another working folder than rank 0";
    for (const std::string &file : open_files)
        if (!contains(of_rank_0.open_files, file))
            return "starts with " + quote(file) + " open, and rank 0 does not";
    if (!written_file.empty())
        return "starts with " + quote(written_file) + " open for writing";
    for (const std::string &name :
         {variable_only_in(*this, of_rank_0), variable_only_in(of_rank_0, *this)})
        if (!name.empty())
            return "differs from rank 0 in the variable " + printable(name);
    return "";
}

} // namespace radixrank
