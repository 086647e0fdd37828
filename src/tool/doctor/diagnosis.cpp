#include "tool/doctor/diagnosis.hpp"

#include "core/base/error.hpp"
#include "core/base/file.hpp"
#include "core/base/text.hpp"
#include "core/config/environment.hpp"
#include "core/config/site_policy.hpp"
#include "core/learn/user_folder.hpp"
#include "core/topology/node_slots.hpp"
#include "tool/doctor/elf_file.hpp"
#include "tool/launch/process.hpp"

#include <filesystem>

#include <grp.h>
#include <sys/stat.h>

namespace radixrank {
namespace {

using Status = Finding::Status;

const char *const try_it = "To be sure, try: radixrank doctor -- LAUNCH LINE";

Finding about_program(Status status, const std::string &text) {
    return {.subject = "program", .status = status, .text = text};
}

// Words such as "FILE has FUNCTION" for the first that the shim would find, or nothing.
std::string unknown_function_in(const std::string &program, Words paths, const std::string &mpi) {
    paths.push_back(program);
    for (const auto &path : paths) {
        const auto file = ElfFile::read(path).value_or(ElfFile());
        if (path != mpi && is_fortran_binding(file))
            continue;
        for (const auto &name : file.exported_functions)
            if (rr_is_unknown_export(name.c_str(), path == mpi))
                return printable(path) + " has " + printable(name.substr(name.find('M')));
        for (const auto &name : file.wanted)
            if (path != mpi && rr_is_unknown_extension(name.c_str()))
                return printable(path) + " calls " + printable(name);
    }
    return "";
}

Finding examine_linked(const std::string &path, const ElfFile &program,
                       const Installation &installation) {
    const std::string name = printable(path);
    if (program.defined.count("PMPI_Init") != 0)
        return about_program(Status::problem,
                             name + " has MPI linked in statically.\n" + way_without_preload);
    const Libraries libraries = libraries_of(path);
    if (!libraries.missing.empty())
        return about_program(Status::problem,
                             name + " needs " + printable(join(libraries.missing, ", ")) +
                                 ", which cannot be found.\nLoad its modules first.");
    bool stubs = program.defined.count("MPI_Init") != 0;
    for (const auto &library : libraries.paths) {
        const auto file = ElfFile::read(library).value_or(ElfFile());
        if (library.find("libradixrank") != std::string::npos)
            continue;
        if (file.defined.count("PMPI_Init") == 0) {
            stubs = stubs || file.defined.count("MPI_Init") != 0;
            continue;
        }
        const std::string uses = name + " uses " + printable(library) + ", which ";
        if (const std::string objection = installation.objection_to(file); !objection.empty())
            return about_program(Status::problem, uses + objection);
        if (const std::string unknown = unknown_function_in(path, libraries.paths, library);
            !unknown.empty())
            return about_program(Status::problem,
                                 unknown + ", a function that this radixrank does not know.\n"
                                           "Install a later radixrank, or have the launcher place "
                                           "the ranks: see `radixrank run --via launcher`.");
        return about_program(Status::ok,
                             uses + "has " + rr_abi_title(abi_of(file)) + ", like this build.");
    }
    if (stubs)
        return about_program(Status::note,
                             name + " has serial stand-ins for MPI, which are left alone.");
    return about_program(Status::note,
                         name + " is not linked to MPI, but may load it later, as Python does.\n" +
                             try_it);
}

Finding examine_sites_folder(const std::string &folder) {
    check_sites_folder(folder);
    struct stat status{};
    const bool is_shared = ::stat(folder.c_str(), &status) == 0 && is_shared_folder(folder);
    const group *staff = ::getgrgid(status.st_gid);
    const std::string name = staff ? printable(staff->gr_name) : std::to_string(status.st_gid);
    const std::string start = "jobs are watched in " + printable(folder);
    if (is_shared && (status.st_mode & S_ISGID) != 0)
        return {.subject = "site",
                .status = Status::ok,
                .text = start + ", whose figures the group " + name + " may read."};
    return {.subject = "site",
            .status = is_shared ? Status::note : Status::warning,
            .text = start +
                    (is_shared ? ", where only root sees all users' figures."
                               : ", which users cannot share.") +
                    "\nTo change that, as root: install -d -m 3777 -g STAFF FOLDER"};
}

} // namespace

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
        if (!settings.site.problem.empty())
            throw Error(settings.site.problem,
                        "Until that is mended, jobs go on without the file.");
        std::string list =
            join(settings.values, "\n", [](const auto &entry) { return entry.second.source; });
        for (const ProgramRule &rule : settings.site.by_program)
            for (const auto &[key, value] : rule.values)
                list += (list.empty() ? "" : "\n") + value.source;
        findings.push_back({.subject = "settings",
                            .status = Status::ok,
                            .text = list.empty() ? "none, so the library changes nothing." : list});
        if (const std::string folder = folder_of_learn(settings);
            settings.is_from_site("learn") && !folder.empty())
            findings.push_back(examine_sites_folder(folder));
    } catch (const Error &error) {
        findings.push_back(
            {.subject = "settings", .status = Status::problem, .text = error.what()});
    }
    return findings;
}

Finding examine_program(const std::string &name, const Installation &installation) {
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
    if (!program->is_dynamic)
        return about_program(Status::problem,
                             printable(path) + " is linked statically.\n" + way_without_preload);
    return examine_linked(path, *program, installation);
}

} // namespace radixrank
