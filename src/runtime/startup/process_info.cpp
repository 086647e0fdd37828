#include "runtime/startup/process_info.hpp"

#include "core/base/bytes.hpp"
#include "core/base/checksum.hpp"
#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/launcher/slurm_step.hpp"
#include "core/network/own_addresses.hpp"
#include "core/topology/cpu_set.hpp"
#include "runtime/mpi/calls.hpp"

#include <filesystem>

namespace radixrank {
namespace {

// Not MPI_COMM_TYPE_SHARED: MPICH gives groups of one when a host file repeats its hosts.
std::string host_name() {
    std::string name(MPI_MAX_PROCESSOR_NAME, '\0');
    int length = 0;
    RR_MPI(Get_processor_name)(name.data(), &length);
    name.resize(length);
    return name;
}

std::string boot_id() {
    try {
        return read_text_file("/proc/sys/kernel/random/boot_id", mebibyte).substr(0, 8);
    } catch (const Error &) {
        return "";
    }
}

// Slurm's --multi-prog gives all its programs one MPI_APPNUM, so the executable counts too.
std::string program_id(const std::string &executable) {
    int *number = nullptr;
    int found = 0;
    int has_world = 0; // not so in a session
    RR_MPI(Initialized)(&has_world);
    if (has_world)
        RR_MPI(Comm_get_attr)(MPI_COMM_WORLD, MPI_APPNUM, static_cast<void *>(&number), &found);
    return std::to_string(found ? *number : 0) + "/" + executable.substr(executable.rfind('/') + 1);
}

// The program's own path is left out, since nodes may have copies in different folders.
std::string arguments_id() {
    const std::string line = read_system_file("/proc/self/cmdline");
    return Checksum().add(line.substr(std::min(line.find('\0'), line.size()))).decimal();
}

} // namespace

ProcessInfo ProcessInfo::of_this_process(int rank, const std::vector<std::string> &first_entries) {
    const Environment first(first_entries);
    const Environment own(own_entries());
    ProcessInfo self;
    self.host = host_name();
    self.boot = boot_id();
    std::error_code ignored;
    self.executable = std::filesystem::read_symlink("/proc/self/exe", ignored);
    self.program = program_id(self.executable) + " " + arguments_id();
    self.cores = CpuSet::of_this_thread().text();
    const SlurmStep step(current_environment());
    self.slurm_name = step.node_name;
    self.slurm_address = step.switch_address;
    self.slingshot_addresses = own_slingshot_addresses();
    if (rank == 0 || own.warning != first.warning)
        self.warning = own.warning;
    try {
        check_agreement(first.values, own.values, rank);
    } catch (const Error &error) {
        self.disagreement = error.what();
    }
    return self;
}

ProcessInfo ProcessInfo::deserialize(const std::string &bytes) {
    ProcessInfo info;
    from_bytes(bytes, info.host, info.boot, info.program, info.executable, info.cores, info.warning,
               info.disagreement, info.slurm_name, info.slurm_address, info.slingshot_addresses,
               info.has_session);
    return info;
}

std::string ProcessInfo::serialize() const {
    return to_bytes(host, boot, program, executable, cores, warning, disagreement, slurm_name,
                    slurm_address, slingshot_addresses, has_session);
}

} // namespace radixrank
