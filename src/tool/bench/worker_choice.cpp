#include "tool/bench/worker_choice.hpp"

#include "core/base/file.hpp"
#include "tool/bench/mpi_search.hpp"
#include "tool/doctor/installation.hpp"
#include "tool/launch/injection.hpp"

#include <filesystem>

namespace radixrank {
namespace {

const char *const name_the_library = "name its MPI's libmpi with --mpi-library FILE.";

// Throws words that go on from the library's name, if this installation cannot use it.
Worker worker_for(const Benchmark &benchmark, const std::string &library) {
    const auto file = ElfFile::read(library);
    if (!file || file->exported.count("PMPI_Init") == 0)
        throw Error("is not an MPI's shared library for this machine.",
                    "That has a name such as libmpi.so.12 or libmpi.so.40.");
    // worker.c as a shared object for that ABI.
    const std::string object = std::filesystem::canonical(benchmark.worker).string() + "-" +
                               rr_abi_name(abi_of(*file)) + ".so";
    const bool has_object = std::filesystem::exists(object);
    const std::string objection = Installation(benchmark.setup.library).objection_to(*file);
    const bool preloads = !benchmark.layout;
    if (!objection.empty() && (preloads || !has_object))
        throw Error(objection, "");
    if (!has_object)
        throw Error("has " + std::string(rr_abi_title(abi_of(*file))) + ", but " +
                        printable(benchmark.worker) + " was not built for that.",
                    "");
    return {.command = {benchmark.worker, library, object}, .mpi_library = library};
}

// Empty if the launcher starts the worker as one job. Under another MPI's launcher, each process
// usually takes itself for a whole job, and ends with success.
std::string fault_in_trial(const LaunchSetup &setup, const Worker &worker, const std::string &log) {
    Launch launch = {.command = setup.launch.command, .environment = {}};
    launch.command.insert(launch.command.end(), worker.command.begin(), worker.command.end());
    // Where the user's shell preloads the library, a setting could end those jobs first.
    for (const auto &variable : setup.launch.environment)
        if (!starts_with(variable.first, "RADIXRANK_"))
            launch.environment.insert(variable);
    launch = forwarding(launch, {{"RADIXRANK_ORDER", "none"}}); // nor may a site's LEARN
    const std::string failure = run_logged(launch, log, setup.timeout).failure();

    const std::string output = read_text_file(log, 256 * mebibyte);
    const std::string_view mark = "radixrank-bench started";
    int jobs = 0;
    for (auto at = output.find(mark); at != std::string::npos; at = output.find(mark, at + 1))
        jobs++;
    if (jobs > 1)
        return "does not fit the launcher, which started " + std::to_string(jobs) +
               " separate jobs instead of one.";
    if (failure.empty() && jobs == 1)
        return "";
    const std::string tail = tail_of(log);
    return "did not run under the launcher: " +
           (failure.empty() ? "the benchmark printed nothing" : failure) + "." +
           (tail.empty() ? "" : "\n" + tail);
}

} // namespace

Worker choose_worker(const Benchmark &benchmark, const std::string &log) {
    if (benchmark.worker_has_mpi)
        return {.command = {benchmark.worker}, .mpi_library = ""};
    const bool is_named = !benchmark.mpi_library.empty();
    const Words libraries =
        is_named ? Words{benchmark.mpi_library}
                 : likely_mpi_libraries(benchmark.setup.launch, benchmark.built_with);
    if (libraries.empty())
        throw Error("no MPI library was found beside the launcher, or through LD_LIBRARY_PATH or "
                    "PATH.",
                    std::string("Load the launcher's MPI module, or ") + name_the_library);

    Words faults;
    for (const auto &library : libraries) {
        Worker worker;
        try {
            worker = worker_for(benchmark, library);
        } catch (const Error &error) {
            faults.push_back(printable(library) + " " + error.what());
            if (is_named)
                throw Error("--mpi-library: " + faults.back(), "");
            continue;
        }
        say("starting the benchmark on " + printable(library));
        const std::string fault = fault_in_trial(benchmark.setup, worker, log);
        if (fault.empty()) {
            for (const auto &earlier : faults)
                say(split(earlier, "\n").front());
            return worker;
        }
        faults.push_back(printable(library) + " " + fault);
    }
    throw Error(join(faults, "\n"),
                std::string("Give a launcher with no program, such as mpiexec -n 16, and ") +
                    name_the_library,
                Fault::system);
}

} // namespace radixrank
