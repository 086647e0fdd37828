#include "tool/doctor/diagnosis.hpp"

#include "abi/later_functions.h"
#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/config/settings.hpp"
#include "core/topology/node_slots.hpp"
#include "tool/doctor/elf_file.hpp"

#include <filesystem>

namespace radixrank {
namespace {

using Status = Finding::Status;

const char *const way_out = "No preload can reach it: `radixrank export` gives the placement "
                            "through the launcher.";
const char *const try_it = "To be sure, try: radixrank doctor -- LAUNCH LINE";

std::string family_name(const std::string &family) {
    return family == "openmpi" ? "Open MPI" : family == "mpich" ? "MPICH" : "another MPI";
}

struct Libraries {
    Words paths; // in the loader's order
    Words missing;
};

Libraries libraries_of(const std::string &program) {
    const TemporaryFolder scratch(std::filesystem::temp_directory_path().string());
    Launch ldd{{"ldd", std::filesystem::absolute(program).string()}, current_environment()};
    ldd.environment.erase("LD_PRELOAD");
    run_logged(ldd, scratch.path("out"), 20);
    const std::string output = read_text_file(scratch.path("out"), mebibyte);
    Libraries libraries;
    for (const auto line : split(output, "\n")) {
        const auto arrow = line.find(" => ");
        const auto rest = arrow == std::string_view::npos ? line : line.substr(arrow + 4);
        if (rest == "not found")
            libraries.missing.emplace_back(line.substr(0, arrow));
        else if (starts_with(rest, "/"))
            libraries.paths.emplace_back(rest.substr(0, rest.rfind(" (")));
    }
    return libraries;
}

Finding about_program(Status status, const std::string &text) {
    return {.subject = "program", .status = status, .text = text};
}

// Empty if the shim wraps all that the MPI has.
std::string unwrapped_function_of(const ElfFile &mpi, const std::string &shim) {
    const auto wrapped = ElfFile::read(shim).value_or(ElfFile()).defined;
    for (const char *name : rr_later_functions)
        if (mpi.defined.count(name) != 0 && wrapped.count(name) == 0)
            return name + 1;
    return "";
}

Finding examine_linked(const std::string &path, const ElfFile &program, const std::string &shim) {
    const std::string family = family_of_build(shim);
    const std::string name = printable(path);
    if (program.defined.count("PMPI_Init") != 0)
        return about_program(Status::problem, name + " has MPI linked in statically.\n" + way_out);
    const Libraries libraries = libraries_of(path);
    if (!libraries.missing.empty())
        return about_program(Status::problem,
                             name + " needs " + printable(join(libraries.missing, ", ")) +
                                 ", which cannot be found.\nLoad its modules first.");
    bool stubs = program.defined.count("MPI_Init") != 0;
    for (const auto &library : libraries.paths) {
        const auto file = ElfFile::read(library).value_or(ElfFile());
        if (file.defined.count("PMPI_Init") == 0 ||
            library.find("libradixrank") != std::string::npos) {
            stubs = stubs || file.defined.count("MPI_Init") != 0;
            continue;
        }
        const std::string found = file.defined.count("ompi_mpi_comm_world") != 0 ? "openmpi"
                                  : file.defined.count("MPIR_Dup_fn") != 0       ? "mpich"
                                                                                 : "";
        const std::string uses =
            name + " uses " + family_name(found) + " (" + printable(library) + ")";
        const std::string unwrapped = unwrapped_function_of(file, shim);
        if (found == family && unwrapped.empty())
            return about_program(Status::ok, uses + ", like this build.");
        const std::string misfit =
            found == family ? "an older one, which lacked " + unwrapped : family_name(family);
        return about_program(
            Status::problem,
            uses + ", but this build is for " + misfit +
                ".\nBuild radixrank with that MPI's compiler: ./configure MPICC=...");
    }
    if (stubs)
        return about_program(Status::note,
                             name + " has serial stand-ins for MPI, which are left alone.");
    if (program.mentions_init && program.wanted.count("dlsym") != 0)
        return about_program(Status::problem, name + " seems to look MPI_Init up with dlsym.\n" +
                                                  way_out + "\n" + try_it);
    return about_program(Status::note,
                         name + " is not linked to MPI, but may load it later, as Python does.\n" +
                             try_it);
}

} // namespace

std::string family_of_build(const std::string &library) {
    const auto defined = ElfFile::read(library).value_or(ElfFile()).defined;
    return defined.count("ompi_comm_get_attr_f") != 0 ? "openmpi"
           : defined.count("MPII_Comm_get_attr") != 0 ? "mpich"
                                                      : "";
}

Finding examine_build(const std::string &library) {
    const std::string family = family_of_build(library);
    if (family.empty())
        return {.subject = "build",
                .status = Status::problem,
                .text = printable(library) + " is not radixrank's library."};
    const auto runtime =
        std::filesystem::canonical(library).replace_filename("libradixrank-runtime.so");
    const Words missing =
        std::filesystem::exists(runtime) ? libraries_of(runtime).missing : Words{runtime};
    if (!missing.empty())
        return {.subject = "build",
                .status = Status::problem,
                .text = printable(library) + " needs " + printable(join(missing, ", ")) +
                        ", which cannot be found."};
    return {.subject = "build",
            .status = Status::ok,
            .text = printable(library) + " is for " + family_name(family) + "."};
}

Finding examine_hardware() {
    try {
        const auto slots = NodeSlots::of(NodeTopology::this_host(), {});
        return {.subject = "hardware",
                .status = Status::ok,
                .text = "this node is " + describe(slots.layout.levels()) +
                        (slots.layout.regular() ? "" : " (irregular)") +
                        ", and this process may run on " + CpuSet::of_this_thread().text() + "."};
    } catch (const Error &error) {
        return {.subject = "hardware", .status = Status::problem, .text = error.what()};
    }
}

std::vector<Finding> examine_settings() {
    const Environment environment(own_entries());
    std::vector<Finding> findings;
    if (!environment.warning.empty())
        findings.push_back(
            {.subject = "settings", .status = Status::note, .text = environment.warning});
    try {
        Settings settings;
        settings.load(environment.values);
        if (settings.order.kind == OrderSpec::Kind::file)
            from_source(settings.source("order"),
                        [&] { read_text_file(settings.order.path, 256 * mebibyte); });
        const std::string list =
            join(settings.values, "\n", [](const auto &entry) { return entry.second.source; });
        findings.push_back({.subject = "settings",
                            .status = Status::ok,
                            .text = list.empty() ? "none, so the library changes nothing." : list});
    } catch (const Error &error) {
        findings.push_back(
            {.subject = "settings", .status = Status::problem, .text = error.what()});
    }
    return findings;
}

Finding examine_program(const std::string &name, const std::string &library) {
    std::error_code ignored;
    const std::string path =
        std::filesystem::is_regular_file(name, ignored) ? name : find_program(name);
    if (path.empty())
        throw Error("there is no program " + quote(name) + ".", "Give its path.");
    const auto program = ElfFile::read(path);
    if (!program)
        return about_program(Status::note, printable(path) +
                                               " is not a binary; name the one that it starts.\n" +
                                               try_it);
    // A shared object, such as a Python extension, has no loader of its own.
    if (!program->dynamic && !program->needs_libraries)
        return about_program(Status::problem,
                             printable(path) + " is linked statically.\n" + way_out);
    return examine_linked(path, *program, library);
}

Finding examine_launch(const LaunchSetup &setup) {
    const TemporaryFolder scratch(".");
    const RunResult result =
        run_verified(setup, "none", scratch.path("log"), scratch.path("report.json"));
    if (result.failure.empty() && result.report)
        return {.subject = "launch",
                .status = Status::ok,
                .text = "the library reached all " +
                        counted(count_of(result.report->processes), "rank") + ", as " +
                        describe(result.report->placement.layout.levels()) + "."};
    const bool bypassed = result.finished.failure().empty() && !result.report;
    return {.subject = "launch",
            .status = Status::problem,
            .text =
                result.failure + ".\n" +
                (bypassed ? std::string("The program has no MPI, has it linked in statically, or "
                                        "looks it up with dlsym.\n") +
                                way_out
                          : tail_of(scratch.path("log")))};
}

} // namespace radixrank
