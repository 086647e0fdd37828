#include "tool/bench/mpi_search.hpp"

#include "core/base/file.hpp"
#include "core/base/text.hpp"

#include <filesystem>

#include <unistd.h>

namespace radixrank {
namespace {

namespace fs = std::filesystem;

bool starts_with_any(const std::string &text, const Words &prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](const auto &prefix) { return starts_with(text, prefix); });
}

void add_all(Words &list, const Words &more) { list.insert(list.end(), more.begin(), more.end()); }

Words sorted_names_in(const fs::path &folder) {
    Words names = names_in_folder(folder).value_or(Words());
    std::sort(names.begin(), names.end());
    return names;
}

// Only sonames such as libmpi.so.12 count: libmpi.so may be a linker script, or on Debian another
// MPI's. An MPI that has both is taken with its own ABI, and not with the standard one.
Words mpi_libraries_in(const fs::path &folder) {
    static const Words crays = {"libmpi_amd", "libmpi_aocc",  "libmpi_cray",
                                "libmpi_gnu", "libmpi_intel", "libmpi_nvidia"};
    const std::string_view dot_so = ".so.";
    Words own;
    Words standard;
    for (const auto &name : sorted_names_in(folder)) {
        const auto end = name.find(dot_so);
        if (end == std::string::npos || !all_digits(name.substr(end + dot_so.size())))
            continue;
        const std::string stem = name.substr(0, end);
        if (stem == "libmpi" || stem == "libmpich" || starts_with_any(stem, crays))
            own.push_back(folder / name);
        else if (stem == "libmpi_abi")
            standard.push_back(folder / name);
    }
    return own.empty() ? standard : own;
}

// lib/release is Intel MPI's, and lib/x86_64-linux-gnu Debian's.
Words mpi_libraries_under(const fs::path &prefix) {
    Words folders = {"lib/release", "lib64", "lib"};
    for (const auto &name : sorted_names_in(prefix / "lib"))
        if (name.find("-linux-") != std::string::npos)
            folders.push_back("lib/" + name);
    Words libraries;
    for (const auto &folder : folders)
        add_all(libraries, mpi_libraries_in(prefix / folder));
    return libraries;
}

// The file that a program's links lead to, and then those links, back to the program.
std::vector<fs::path> target_and_links(fs::path program) {
    constexpr std::size_t most_links = 40;
    std::vector<fs::path> paths;
    std::error_code no_link;
    while (!no_link && paths.size() < most_links) {
        const fs::path folder = fs::canonical(fs::absolute(program).parent_path(), no_link);
        paths.insert(paths.begin(), folder / program.filename());
        program = folder / fs::read_symlink(program, no_link);
    }
    return paths;
}

// The libraries that were installed with an mpiexec or an mpicc. Debian has two MPIs in one prefix,
// and tells their programs apart by name.
Words mpi_libraries_of(const std::string &program) {
    const auto paths = target_and_links(program);
    const auto is_named = [&](const Words &marks) {
        return std::any_of(paths.begin(), paths.end(), [&](const fs::path &path) {
            return contains(marks, path.filename()) || contains(marks, path.extension());
        });
    };
    const bool of_mpich = is_named({".mpich", ".hydra"});
    const bool of_open_mpi = is_named({".openmpi", "orterun", "prterun", "opal_wrapper"});
    for (const auto &path : paths) {
        Words libraries;
        for (const auto &library : mpi_libraries_under(path.parent_path().parent_path())) {
            const bool is_open_mpi = contains(Words{"libmpi.so.20", "libmpi.so.40"},
                                              fs::path(library).filename().string());
            if (is_open_mpi ? !of_mpich : !of_open_mpi)
                libraries.push_back(library);
        }
        if (!libraries.empty())
            return libraries;
    }
    return {};
}

std::vector<fs::path> folders_in(const Variables &environment, const std::string &variable) {
    std::vector<fs::path> folders;
    if (const auto list = environment.find(variable); list != environment.end())
        for (const auto folder : split(list->second, ":"))
            if (!folder.empty())
                folders.push_back(fs::absolute(folder));
    return folders;
}

// Not find_program, which knows only this process's PATH. Empty if there is none.
std::string program_in(const Variables &environment, const std::string &name) {
    const bool is_path = name.find('/') != std::string::npos;
    for (const auto &folder :
         is_path ? std::vector<fs::path>(1) : folders_in(environment, "PATH")) {
        std::error_code ignored;
        const fs::path path = folder / name;
        if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0)
            return path;
    }
    return "";
}

struct LineStart {
    Variables environment;                // with the line's own assignments
    std::string launcher;                 // an MPI's own; empty for srun, flux or a script
    bool follows_unknown_program = false; // which may take that word to mean something else
};

LineStart read_up_to_launcher(const Launch &launch) {
    static const Words launchers = {"mpiexec", "mpirun", "orterun", "prterun"};
    static const Words wrappers = {"env",    "nice",    "nohup", "numactl", "salloc",
                                   "stdbuf", "taskset", "time",  "timeout"};
    LineStart start;
    start.environment = launch.environment;
    for (const auto &word : launch.command) {
        if (const auto equals = word.find('='); equals != std::string::npos)
            start.environment[word.substr(0, equals)] = word.substr(equals + 1);
        const std::string program = program_in(start.environment, word);
        const std::string name = fs::path(program).filename();
        if (starts_with_any(name, launchers)) {
            start.launcher = program;
            break;
        }
        if (!program.empty() && !contains(wrappers, name))
            start.follows_unknown_program = true;
    }
    return start;
}

// An update of the MPI replaces libmpi.so.12.2.2, but keeps libmpi.so.12.
Words still_installed(const Words &libraries) {
    Words found;
    for (const auto &library : libraries) {
        fs::path soname = library;
        while (all_digits(replaced(soname.stem().extension().string(), ".", "")))
            soname.replace_extension();
        std::error_code ignored;
        if (fs::exists(soname, ignored))
            found.push_back(soname);
        else if (fs::exists(library, ignored))
            found.push_back(library);
    }
    return found;
}

Words each_file_once(const Words &paths) {
    Words kept;
    for (const auto &path : paths) {
        std::error_code ignored;
        if (std::none_of(kept.begin(), kept.end(),
                         [&](const auto &other) { return fs::equivalent(path, other, ignored); }))
            kept.push_back(path);
    }
    return kept;
}

} // namespace

Words likely_mpi_libraries(const Launch &launch, const Words &built_with) {
    const LineStart start = read_up_to_launcher(launch);
    Words libraries = start.launcher.empty() ? Words() : mpi_libraries_of(start.launcher);
    // If a launcher's own MPI fails, the user wants to hear of it, and not another MPI's figures.
    const bool is_certain = !libraries.empty() && !start.follows_unknown_program;
    if (!is_certain)
        for (const char *variable : {"LD_LIBRARY_PATH", "CRAY_LD_LIBRARY_PATH"})
            for (const auto &folder : folders_in(start.environment, variable))
                add_all(libraries, mpi_libraries_in(folder));
    // A build for one MPI is meant for that one, whatever starts it.
    if (built_with.size() == 1)
        add_all(libraries, still_installed(built_with));
    if (!is_certain) {
        for (const char *name : {"mpicc", "mpiexec", "mpiexec.mpich", "mpiexec.openmpi"})
            if (const std::string program = program_in(start.environment, name); !program.empty())
                add_all(libraries, mpi_libraries_of(program));
        add_all(libraries, still_installed(built_with));
    }
    return each_file_once(libraries);
}

} // namespace radixrank
